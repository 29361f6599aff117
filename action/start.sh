#!/usr/bin/env bash
# Runs `idyll action MODE`, installing its libraries first if this job hasn't yet.
# The repository's commands inherit this environment, so PATH and Python's variables stay as the job set them.
set -euo pipefail

action=$(cd "$(dirname "$0")" && pwd)

# A copy that `idyll init` made keeps everything else in one archive. It is unpacked once a job.
archive="$action/../idyll.tar.gz"
if [ -e "$archive" ]; then
  unpacked="$RUNNER_TEMP/idyll-copy-$(cksum <"$archive" | cut -d ' ' -f 1)"
  if [ ! -e "$unpacked/ready" ]; then
    mkdir -p "$unpacked"
    tar -xzf - -C "$unpacked" <"$archive"
    touch "$unpacked/ready"
  fi
  action="$unpacked/action"
fi

home="$RUNNER_TEMP/idyll-$(cksum <"$action/requirements.txt" | cut -d ' ' -f 1)"

install() (
  if ! command -v python3 >/dev/null; then
    echo "::error::Idyll needs python3 with pip. Add a step that installs Python before this one."
    exit 2
  fi
  # Away from the workspace, whose files could stand in for pip or configure uv.
  mkdir -p "$home" && cd "$home"
  export UV_NO_CACHE=1 UV_PYTHON_INSTALL_DIR="$home/python" PIP_ROOT_USER_ACTION=ignore
  python3 -m pip install --quiet --disable-pip-version-check --no-cache-dir --no-compile --no-deps \
    --require-hashes --only-binary :all: --upgrade --target uv --requirement "$action/requirements-uv.txt"
  # The Pythons for which the pinned libraries have wheels. uv downloads one only if the runner has none.
  uv/bin/uv venv --quiet --clear --no-project --python '>=3.11,<3.16' venv
  # No bytecode yet: a job imports a small part of these, and Python compiles and keeps that part as it goes.
  uv/bin/uv pip install --quiet --python venv --require-hashes --only-binary :all: \
    --requirement "$action/requirements.txt"
  touch ready
)

[ -e "$home/ready" ] || install
[ -z "${IDYLL_RESULTS:-}" ] || mkdir -p "$IDYLL_RESULTS"
[ -z "${IDYLL_API_KEY:-}" ] || export ANTHROPIC_API_KEY="$IDYLL_API_KEY"
[ -z "${IDYLL_WORKSPACE_ID:-}" ] || export ANTHROPIC_WORKSPACE_ID="$IDYLL_WORKSPACE_ID"
[ -z "${IDYLL_GIVEN_SECOND_URL:-}" ] || export IDYLL_SECOND_BASE_URL="$IDYLL_GIVEN_SECOND_URL"
[ -z "${IDYLL_GIVEN_SECOND_KEY:-}" ] || export IDYLL_SECOND_API_KEY="$IDYLL_GIVEN_SECOND_KEY"
[ -n "${GITHUB_TOKEN:-}" ] || unset GITHUB_TOKEN
unset IDYLL_API_KEY IDYLL_GIVEN_SECOND_KEY

# -I keeps the workspace and PYTHONPATH off the import path, so no folder of the repository can pass for our code.
exec "$home/venv/bin/python" -I -u -X utf8 -c '
import sys
sys.path.insert(0, sys.argv.pop(1))
from bot.cli import main
main()
' "$(dirname "$action")" action "$@"
