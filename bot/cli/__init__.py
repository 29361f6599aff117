"""The command line, and the only place that builds adapters."""

import atexit
import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from bot.cli.output import as_json, fail, say
from bot.core.errors import IdyllError
from bot.verbs.shared import registry
from bot.verbs.shared.registry import BOT_COMMANDS


class Commands(click.Group):
    """Loads a command only when it is asked for. The imports are lazy so that `verify` starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*registry.VERBS, *BOT_COMMANDS]

    def get_command(self, ctx: click.Context, name: str) -> click.Command:
        if name in BOT_COMMANDS:
            from bot.cli import action, rounds

            if name == "action":
                return action.command
            return rounds.command
        from bot.cli.shell import in_shell, session_here

        session = None
        words = ctx.meta.get("words", ())
        if name in words and name not in registry.RESERVED_NAMES:  # only an action needs the files to be found
            session = session_here()
        return in_shell(registry.verb(name, True, session, words))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from bot.verbs.shared.help_text import FIRST_THINGS

        with formatter.section("What most people need"):
            formatter.write_dl(list(FIRST_THINGS.items()))
        formatter.write_paragraph()
        formatter.write_text("Start a goal with `idyll init`. `idyll help all` lists every verb.")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["words"] = tuple(args)
        return super().parse_args(ctx, args)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="idyll-bot", prog_name="idyll")
def idyll() -> None:
    """Keeps a goal for you: checks each criterion against evidence, and remembers what was tried and settled."""


@contextmanager
def _ending_as_ctrl_c() -> Iterator[None]:
    """Take a closed terminal or a `kill` as Ctrl-C, so that a loop keeps its best and scratch copies are removed."""
    endings = [ending for ending in (signal.SIGHUP, signal.SIGTERM) if signal.getsignal(ending) == signal.SIG_DFL]
    for ending in endings:
        signal.signal(ending, signal.default_int_handler)
    try:
        yield
    finally:
        for ending in endings:
            signal.signal(ending, signal.SIG_DFL)


def main(arguments: list[str] | None = None) -> None:
    """Run the command line. This is the one boundary at which a person's mistake becomes advice and exit code 2."""
    gc.set_threshold(100_000)  # records are many small objects that all stay alive: sweeping them often is wasted
    atexit.register(gc.freeze)  # the last sweep over the SDK's classes would take a third as long as importing them
    if arguments is None:
        arguments = sys.argv[1:]
    try:
        # Python turns the bytes that it can't decode into surrogates.
        if any("\ud800" <= char <= "\udfff" for char in "".join(arguments)):
            raise IdyllError("An argument isn't text in this terminal's encoding. Use UTF-8, as in `LC_ALL=C.UTF-8`.")
        with _ending_as_ctrl_c():
            sys.exit(idyll.main(arguments, "idyll", standalone_mode=False))
    except IdyllError as error:
        fail(str(error), "--json" in arguments)
    except click.ClickException as error:
        error.show()
        if "--json" in arguments:
            say(as_json({"error": error.format_message()}))
    except click.Abort:
        sys.exit(130)
    except MemoryError:
        fail(
            "Idyll ran out of memory. Free some, or split the largest file that the goal reads.", "--json" in arguments
        )
    except OSError as error:
        fix = "Check that the disk has room, and that you may write there."
        fail(f"The system refused something that Idyll needs: {error}. {fix}", "--json" in arguments)
    except Exception:
        import traceback  # `verify` starts faster without it

        traceback.print_exc()
        fail("That is a bug in Idyll. Please report it with the lines above.", "--json" in arguments)
    sys.exit(2)
