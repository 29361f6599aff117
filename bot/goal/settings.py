"""The settings in IDEAL.md's frontmatter, which it may share with other tools."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from bot.core.errors import IdyllError, did_you_mean, nearest
from bot.core.idyll import Settings
from bot.core.markdown import Page
from bot.goal.values import read_date

# Keys that are spelled much like a setting, but are no typo.
_KEYS_OF_OTHER_TOOLS = {"mode", "modes", "module", "models", "modal", "medal", "headline", "dateline", "timeline"}
_KEYS_OF_OTHER_TOOLS |= {"budgeted", "checked", "checksum", "setups", "step", "steps", "day_stats", "day_status"}
# "$500", "500 euros" or "USD 500", but not "500 tokens".
_MONEY = re.compile(r"[$€£¥₹]|\d ?(?!tokens?\b)[^\W\d]{3}|^[A-Z]{3} ?\d")
# "500,000", "500k" or "1.5m tokens".
_TOKEN_COUNT = re.compile(
    r"(?P<number>\d{1,3}(?:[,_ ]\d{3}){1,4}|\d{1,15}|\d{1,6}\.\d{1,6}(?= ?[km])) ?(?P<scale>[km]?)(?: ?tokens?)?"
)
# "04:00", "4" or "4:30 am".
_MORNING = re.compile(r"(?P<hour>0?\d|1[012])(?:[:.h](?P<minute>[0-5]\d))? ?(?P<am>am|a\.m\.)?")
_SCALES = {"": 1, "k": 1_000, "m": 1_000_000}


def read_settings(page: Page, path: str) -> tuple[Settings, list[str]]:
    """Return the settings, and warnings about them."""
    if _has_broken_frontmatter(page):
        raise IdyllError("These settings can't be read. Write `key: value` lines between two `---` lines.", path, 1)
    values: dict[str, Any] = {}
    warnings = []
    for written_key, value in page.meta.items():
        key = re.sub(r"[ -]", "_", written_key.lower())
        line = page.line_of(written_key)
        if key == "listen_to" and isinstance(value, list):
            value = ", ".join(map(str, value))
        if key not in _READERS:
            if intended := _intended_setting(key):
                raise IdyllError(f"`{written_key}` isn't a setting. Did you mean `{intended}`?", path, line)
        elif not isinstance(value, str):
            raise IdyllError(f"`{written_key}` takes one value, not a list. Write it after the colon.", path, line)
        elif key == "budget" and _MONEY.search(value):
            warnings.append(f"{path}:{line}: `budget` counts model tokens, so `{value}` is ignored. Rename it `cost`.")
        elif value.strip() not in ("", "~", "null"):
            try:
                values[key] = _READERS[key](value.strip())
            except IdyllError as error:
                raise IdyllError(error.message, path, line) from None
    return Settings(**values), warnings


def _has_broken_frontmatter(page: Page) -> bool:
    """Return whether the page opens with `---` and a setting, though no frontmatter was read from it."""
    opening = rf"\s*---+ *\n(?:[\w-]+:.*\n){{0,50}}(?:{'|'.join(_READERS)}):"
    return not page.head and bool(re.match(opening, page.body))


def _intended_setting(key: str) -> str | None:
    """Return the setting that an unknown key is a typo for, if any."""
    if key in _KEYS_OF_OTHER_TOOLS:
        return None
    setting = nearest(key, _READERS, 0.8)
    if setting and abs(len(setting) - len(key)) < 3:
        return setting
    return None


def _read_timezone(name: str) -> str:
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise IdyllError(f"`{name}` isn't a time zone.{_timezone_hint(name)}") from None


def _timezone_hint(name: str) -> str:
    """Suggest the zone of the city called `name`, or else the zone that is spelled most like it."""
    from zoneinfo import available_timezones

    zones = sorted(available_timezones())
    city = name.lower().replace(" ", "_")
    for zone in zones:
        if f"/{zone}".lower().endswith(f"/{city}"):
            return f" Did you mean `{zone}`?"
    return did_you_mean(name, zones) or " Write one like `Europe/Paris` or `UTC`."


def _read_day_start(text: str) -> int:
    time = _MORNING.fullmatch(text.lower())
    if not time or (int(time["hour"]) == 12 and not time["am"]):
        raise IdyllError(f"`day_starts` is a time before noon, not `{text}`. Write it like `04:00`.")
    return int(time["hour"]) % 12 * 60 + int(time["minute"] or 0)


def _read_checks(text: str) -> str:
    if text.lower() not in ("quiet", "strict"):
        raise IdyllError(f"`checks` is `quiet` or `strict`, not `{text}`.")
    return text.lower()


def _read_steward(text: str) -> str:
    if text.lower() not in ("off", "advise", "work"):
        raise IdyllError(f"`steward` is `off`, `advise` or `work`, not `{text}`.")
    return text.lower()


def _read_logins(text: str) -> tuple[str, ...]:
    return tuple(login.lower().removeprefix("@").removesuffix("[bot]") for login in re.split(r"[,\s]+", text) if login)


def _read_budget(text: str) -> int:
    match = _TOKEN_COUNT.fullmatch(text.lower())
    if not match:
        raise IdyllError(f"`budget` counts model tokens, and `{text}` isn't a count. Write it like `500k` or `2M`.")
    number = Decimal(re.sub("[,_ ]", "", match["number"]))
    return int(number * _SCALES[match["scale"]])


_READERS: dict[str, Callable[[str], object]] = {
    "timezone": _read_timezone,
    "day_starts": _read_day_start,
    "deadline": read_date,
    "criteria": str,
    "checks": _read_checks,
    "model": str,
    "second_model": str,
    "budget": _read_budget,
    "setup": str,
    "steward": _read_steward,
    "listen_to": _read_logins,
}
