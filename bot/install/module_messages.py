"""The answer to `add`."""

from bot.core import paths
from bot.core.doc import Code, Command, Doc, Strong, titled
from bot.install.modules import Added


def added(name: str, result: Added, folder: str, shell: bool) -> Doc:
    kept = titled("Yours differ, and were left alone", [Code(each) for each in result.kept])
    if not result.files:
        return [f"Nothing to add: this goal already has all of `{name}`.", *kept]
    step = ("Read them, and commit. ", Command("help"), " lists the new verbs.") if shell else ""
    return [
        Strong(f"Added `{name}`." if shell else f"This adds `{name}`."),
        *titled("Criteria", [(c.title, " (", Code(c.id), ")") for c in result.criteria]),
        *titled(
            "Written, not yet committed" if shell else "Files", [Code(paths.relative(folder, p)) for p in result.files]
        ),
        *kept,
        step,
    ]
