"""Find the file that a `work` job uploaded."""

from bot.core.archives import unzipped
from bot.sync.context import Context
from bot.work.rows import JobRow

MAX_RESULT_BYTES = 20 * 2**20


def uploaded_file(context: Context, row: JobRow) -> bytes:
    """Return the file in which a job handed its result back. It is empty if there is none.

    The `publish` job is given it. If that job was cut off, a later round finds it in the job's artifact.
    """
    key = row.job.key
    if given := (context.options.job_results or {}).get(key):
        return given
    if not row.run_commit:
        return b""
    archive = context.github.artifact(f"idyll-work-{key}", row.run_commit, MAX_RESULT_BYTES)
    return unzipped(archive or b"", f"work-{key}.json", MAX_RESULT_BYTES)
