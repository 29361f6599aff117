"""Where each judge's requests go, and with which key. Only the environment says so, never the repository."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.core.result import Reason
from bot.llm.messages import ModelError

if TYPE_CHECKING:
    import anthropic

ANTHROPIC_URL = "https://api.anthropic.com"
FIRST_SECRETS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_IDENTITY_TOKEN")


@dataclass(frozen=True)
class Endpoint:
    """The names of the variables that give a server's URL and its key."""

    url_variable: str
    key_variable: str

    @property
    def is_set(self) -> bool:
        return bool(setting(self.url_variable) or setting(self.key_variable))

    @property
    def address(self) -> str:
        """The server's URL. It is empty for Anthropic's own API."""
        url = setting(self.url_variable).rstrip("/")
        if url == ANTHROPIC_URL:
            return ""
        return url


FIRST = Endpoint("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY")
SECOND = Endpoint("IDYLL_SECOND_BASE_URL", "IDYLL_SECOND_API_KEY")
SECRETS = (*FIRST_SECRETS, SECOND.key_variable)


def setting(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def has_credential() -> bool:
    """Return whether the SDK would find a credential for the first endpoint."""
    named = (*FIRST_SECRETS, "ANTHROPIC_IDENTITY_TOKEN_FILE", "ANTHROPIC_PROFILE")
    profiles = Path(os.environ.get("ANTHROPIC_CONFIG_DIR") or os.path.expanduser("~/.config/anthropic"))  # noqa: PTH111
    signed_in = any(os.access(profiles / name, os.R_OK) for name in ("active_config", "configs/default.json"))
    return signed_in or any(map(setting, named))


def new_client(endpoint: Endpoint) -> "anthropic.Anthropic":
    """Return the SDK's client for an endpoint. It makes no retry of its own, as those obey any Retry-After."""
    key = setting(endpoint.key_variable)
    if not key.isprintable():  # The SDK would report it as a failure to connect.
        raise ValueError(endpoint.key_variable)
    if endpoint is FIRST:
        return _first_client(key)
    return _second_client(key)


def _first_client(key: str) -> "anthropic.Anthropic":
    import anthropic

    url = None  # A profile may name one.
    if FIRST.url_variable in os.environ:
        url = FIRST.address or ANTHROPIC_URL  # A workflow's unset variable arrives empty.
    headers = {}
    if workspace := setting("ANTHROPIC_WORKSPACE_ID"):
        headers["anthropic-workspace-id"] = workspace
    return anthropic.Anthropic(api_key=key or None, base_url=url, default_headers=headers, max_retries=0)


def _second_client(key: str) -> "anthropic.Anthropic":
    """Return a client that has none of the first endpoint's credentials.

    The SDK looks for those unless it is given a key, and it always adds ANTHROPIC_CUSTOM_HEADERS, which may hold one.
    """
    import anthropic

    url = setting(SECOND.url_variable)
    if not url:
        advice = f"{SECOND.key_variable} is set, so set {SECOND.url_variable} to the server that the key is for."
        raise ModelError(Reason.OUTAGE, "The second model has a key but no endpoint.", advice, lasting=True)
    key = key or "none"
    custom = [line.partition(":")[0].strip() for line in setting("ANTHROPIC_CUSTOM_HEADERS").split("\n") if line]
    headers: dict[str, Any] = dict.fromkeys(custom, anthropic.omit)
    headers["Authorization"] = f"Bearer {key}"
    return anthropic.Anthropic(api_key=key, base_url=url, default_headers=headers, max_retries=0)
