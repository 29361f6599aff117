"""What a file of kept words says of the comment that they came from, for the steward's model. A stored format."""

from contextlib import suppress
from dataclasses import dataclass

from bot.core.errors import IdyllError
from bot.core.markdown import read_page
from bot.core.snapshot import Snapshot


@dataclass(frozen=True)
class Origin:
    commands: tuple[str, ...] = ()
    """The commands that stood beside the words."""
    replaces: str = ""
    """The name of the file that holds what the comment said before it was edited."""

    @property
    def fields(self) -> dict[str, object]:
        """The frontmatter that stores it."""
        fields = {"commands": list(self.commands), "replaces": self.replaces}
        return {name: value for name, value in fields.items() if value}


NO_ORIGIN = Origin()


def origin_of(files: Snapshot, path: str) -> Origin:
    with suppress(IdyllError):
        fields = read_page(files.text(path), path).meta
        commands = fields.get("commands")
        if not isinstance(commands, list):
            commands = []
        return Origin(tuple(map(str, commands)), str(fields.get("replaces", "")))
    return NO_ORIGIN
