"""The answer to `add`."""

from bot.core import paths
from bot.core.doc import Code, Command, Doc, Strong, titled
from bot.install.modules import Added


def added(name: str, result: Added, folder: str, shell: bool) -> Doc:
    """Say what a module adds. In a shell its files are already written, and elsewhere they are proposed."""
    kept = titled("Yours differ, and were left alone", [Code(path_or_id) for path_or_id in result.kept])
    if not result.files:
        return [f"Nothing to add: this goal already has all of `{name}`.", *kept]
    criteria = titled("Criteria", [(criterion.title, " (", Code(criterion.id), ")") for criterion in result.criteria])
    files = [Code(paths.relative(folder, path)) for path in result.files]
    if not shell:
        return [Strong(f"This adds `{name}`."), *criteria, *titled("Files", files), *kept]
    return [
        Strong(f"Added `{name}`."),
        *criteria,
        *titled("Written, not yet committed", files),
        *kept,
        ("Read them, and commit. ", Command("help"), " lists the new verbs."),
    ]
