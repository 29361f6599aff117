"""Decide whether a failed call to the model is tried again, and say what went wrong."""

from typing import TYPE_CHECKING

from bot.adapters.model_endpoint import FIRST, SECRETS, Endpoint, setting
from bot.adapters.model_pace import STEADY_PAUSE
from bot.adapters.model_stream import BrokenStreamError, NotAReplyError
from bot.core.result import Reason
from bot.core.text import one_line
from bot.llm.messages import ModelError

if TYPE_CHECKING:
    import anthropic

LONGEST_PAUSE = 60
OWN_CAP = "You have reached your specified"
"""How the API's refusal begins when a spending limit that the key's owner set is reached."""
NOTHING_LOST = "Nothing is lost: these criteria are judged on the next run."


def retry_pause(error: Exception, usual: float | None) -> float | None:
    """Return how long to wait before another try, if one is worth making."""
    import anthropic

    if usual is None or isinstance(error, anthropic.APITimeoutError) or _is_spending_cap(error):
        return None
    if isinstance(error, anthropic.APIConnectionError) or _may_pass(error):
        return usual
    if not isinstance(error, anthropic.APIStatusError) or not _is_temporary(error.status_code):
        return None
    asked = _retry_after(error, usual)
    if asked > LONGEST_PAUSE:
        return None
    return asked


def rate_limit_pause(error: Exception) -> float:
    """Return how long a rate limit asks all calls to wait, or 0 for any other error."""
    import anthropic

    if not isinstance(error, anthropic.RateLimitError) or _is_spending_cap(error):
        return 0
    return _retry_after(error, STEADY_PAUSE)


def _retry_after(error: "anthropic.APIStatusError", default: float) -> float:
    asked = error.response.headers.get("retry-after", "")
    if not asked.replace(".", "", 1).isdecimal():
        return default
    return float(asked)


def _is_spending_cap(error: Exception) -> bool:
    """Return whether a spending limit is reached. The monthly one looks like a rate limit with no `Retry-After`."""
    import anthropic

    if not isinstance(error, anthropic.APIStatusError):
        return False
    match error.body:
        case {"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}:
            return True
        case {"error": {"message": str(words)}} if words.startswith(OWN_CAP):
            return True
        case {"error": {"type": "rate_limit_error"}}:
            return "retry-after" not in error.response.headers
    return False


def _is_temporary(status: int) -> bool:
    return status in (408, 409, 429) or status >= 500


def _may_pass(error: Exception) -> bool:
    """Return whether a stream broke off for a reason other than the request itself."""
    match error:
        case BrokenStreamError(body={"error": {"type": "invalid_request_error"}}):
            return False
    return isinstance(error, BrokenStreamError)


def failure(error: Exception, model: str, endpoint: Endpoint) -> ModelError:
    """Return the error to report. Its advice names the variables of the endpoint that failed."""
    import anthropic

    if isinstance(error, anthropic.APIStatusError):
        return _refusal(error, model, endpoint)
    if isinstance(error, (anthropic.APITimeoutError, TimeoutError)):
        return _lasting("The model didn't answer in time.", f"The model's API timed out. {NOTHING_LOST}")
    if isinstance(error, anthropic.APIConnectionError):
        advice = f"No connection to the model's API. Check the network, and {endpoint.url_variable} if you set it."
        return _lasting("The model couldn't be reached.", advice)
    if isinstance(error, BrokenStreamError):
        advice = _said(error.body) or f"The model's API stopped in the middle of a reply. {NOTHING_LOST}"
        return ModelError(Reason.OUTAGE, "The model's reply broke off.", advice, lasting=_may_pass(error))
    if isinstance(error, NotAReplyError):
        advice = f"Something other than the Messages API answered. Check {endpoint.url_variable} and any proxy."
        return _lasting("The reply wasn't a model's.", advice)
    variables = f"{endpoint.key_variable}, {endpoint.url_variable} and other ANTHROPIC_ variables"
    return _lasting(
        "The model couldn't be called.", f"The model's client couldn't use its settings. Check {variables}."
    )


def _refusal(error: "anthropic.APIStatusError", model: str, endpoint: Endpoint) -> ModelError:
    status = error.status_code
    said = _said(error.body)
    if _is_spending_cap(error):
        advice = "Wait for the limit to reset, or raise it in the Claude Console."
        return _lasting(f"A spending limit is reached. {said}".strip(), advice)
    if status == 400 and "anthropic-workspace-id" in said:
        fix = f"Set {endpoint.key_variable} to a key that is tied to a workspace."
        if endpoint is FIRST:
            fix = "Set ANTHROPIC_WORKSPACE_ID to the id of a workspace that the key may use."
        return _lasting("The key needs a workspace.", f"{said} {fix}")
    if status in (401, 403):
        advice = f"The model's API refused the key (HTTP {status}). Set {endpoint.key_variable} to a key that works."
        return _lasting("The key was refused.", advice)
    if status == 404:
        fix = f"Check the model's name in IDEAL.md, and {endpoint.url_variable} if set."
        return _lasting("The model wasn't found.", f"The API doesn't know `{model}`. {fix}")
    if _is_temporary(status):
        state = "is unavailable"
        if status == 429:
            state = "is limiting requests"
        return _lasting(f"The model {state} (HTTP {status}).", f"The model's API {state}. {NOTHING_LOST}")
    return ModelError(Reason.OUTAGE, f"The request was refused (HTTP {status}).", said, status == 402)


def _lasting(message: str, advice: str) -> ModelError:
    return ModelError(Reason.OUTAGE, message, advice, lasting=True)


def _said(body: object) -> str:
    """Return the server's own words, without any credential that it echoed."""
    match body:
        case {"error": {"message": str(words)}} if words:
            for secret in filter(None, map(setting, SECRETS)):
                words = words.replace(secret, "***")
            return f"The model's API said: {one_line(words, 300)}"
    return ""
