"""Works out a job's `if:` for an event, for the few operators and functions that the generated workflows use."""

import re

TOKEN = re.compile(r"'[^']*'|github\.[\w.*]+|&&|\|\||!(?!=)")
OPERATORS = {"&&": " and ", "||": " or ", "!": " not "}
FUNCTIONS = {
    "contains": lambda whole, part: part in (whole or ""),
    "startsWith": lambda whole, part: (whole or "").startswith(part),
    "format": str.format,
}


def started(workflow, event):
    """The jobs that an event starts, of those that wait for no other job."""
    github = {"event_name": event.name, "event": event.payload, "ref": event.ref}
    github["repository"] = event.payload["repository"]["full_name"]
    return [name for name, job in workflow["jobs"].items() if "needs" not in job and _holds(job["if"], github)]


def _holds(condition, github):
    def in_python(token):
        if token[0].startswith("github."):
            return repr(_look_up(github, token[0].split(".")[1:]))
        return OPERATORS.get(token[0], token[0])

    return eval(TOKEN.sub(in_python, condition), FUNCTIONS.copy())


def _look_up(value, names):
    if not names or value is None:
        return value
    if names[0] == "*":
        return [_look_up(item, names[1:]) for item in value]
    return _look_up(value.get(names[0]), names[1:])
