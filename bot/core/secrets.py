"""Keeps credentials out of what is published."""

import re
from base64 import b64encode
from collections.abc import Mapping

SHORTEST_SECRET = 8
_CREDENTIAL = re.compile(
    r"\b(?:gh[pousr]_[\w.-]{20,}|github_pat_\w+"  # GitHub tokens
    r"|sk-[\w-]{20,}"  # model providers' keys
    r"|A[KS]IA[A-Z\d]{16}\b"  # AWS access keys
    r"|xox[a-z]-[\w-]{10,})"  # Slack tokens
    r"|(?<=://)[^/\s:@]*:[^/\s@]+(?=@)"  # the user:password in an address
    r"|(?i:(?<=authorization: )(?:basic|bearer|token) \S+)"  # the value of an Authorization header
    r"|-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|\Z)"  # a key, even if cut short
)


def redacted(text: str, known: Mapping[str, str] | None = None) -> str:
    """Replace the known secrets, and anything shaped like a credential, with ***. A runner masks only its own log."""
    for secret in (known or {}).values():
        for form in forms_of(secret):
            text = text.replace(form, "***")
    return _CREDENTIAL.sub("***", text)


def forms_of(secret: str) -> list[str]:
    """Return the forms in which a secret may appear: as it is, in hex and in Base64. A very short one has none."""
    secret = secret.strip()
    if len(secret) < SHORTEST_SECRET:
        return []
    data = secret.encode(errors="replace")
    forms = [secret, data.hex()]
    # Base64 encodes bytes in threes, so inside longer data a secret has three encodings, by where it starts.
    for offset in range(3):
        rest = data[offset:]
        whole_groups = rest[: len(rest) // 3 * 3]
        forms.append(b64encode(whole_groups).decode())
    return forms
