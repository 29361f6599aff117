"""One exchange with a language model, in plain values."""

from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass
from math import ceil
from typing import Any, Protocol

from bot.core.result import Reason

Schema = Mapping[str, Any]
CACHE_READ_PRICE = 0.1
CACHE_WRITE_PRICE = 1.25


@dataclass(frozen=True)
class Usage:
    """Calls answered, and their tokens. `input` leaves out what was read from or written to the prompt cache."""

    calls: int = 0
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))

    @property
    def total(self) -> int:
        """Every token, whatever its price."""
        return self.input + self.output + self.cache_read + self.cache_write

    @property
    def billed(self) -> int:
        """What counts against the budget: the tokens, with those of the cache weighted as they are billed."""
        cached = self.cache_read * CACHE_READ_PRICE + self.cache_write * CACHE_WRITE_PRICE
        return self.input + self.output + ceil(cached)


class ModelError(Exception):
    """No usable answer. `message` is one short sentence; `advice` is the same for every call that fails this way."""

    def __init__(self, reason: Reason, message: str, advice: str = "", lasting: bool = False) -> None:
        super().__init__(f"{message} {advice}".strip())
        self.reason = reason
        self.message = message
        self.advice = advice
        self.lasting = lasting
        """Whether another call to this model would fail too."""


@dataclass(frozen=True)
class Cached:
    """A block of a prompt. Everything up to its end is a prefix that other requests share."""

    text: str


@dataclass(frozen=True)
class Tool:
    """A function that the model may call.

    `function` takes the schema's properties as keywords. An IdyllError that it raises is shown to the model.
    """

    name: str
    description: str
    schema: Schema
    function: Callable[..., str]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: object


@dataclass(frozen=True)
class ModelReply:
    stop: str
    text: str
    usage: Usage
    calls: tuple[ToolCall, ...] = ()
    content: tuple[Mapping[str, Any], ...] = ()
    """Its blocks as they came, thinking included: the next turn must send them back unchanged."""


@dataclass(frozen=True)
class Turn:
    """A reply that called tools, and what each of them returned."""

    answer: ModelReply
    results: tuple[str, ...]


@dataclass(frozen=True)
class ModelRequest:
    model: str
    system: str
    blocks: tuple[str | Cached, ...]
    schema: Schema
    max_tokens: int
    tools: tuple[Tool, ...] = ()
    turns: tuple[Turn, ...] = ()
    last: bool = False
    """No more tools may be called."""

    @property
    def prefix(self) -> tuple[str, ...]:
        """The texts that other requests share through the cache. There are none unless a block is `Cached`."""
        shared = [block.text for block in self.blocks if isinstance(block, Cached)]
        if not shared:
            return ()
        return (self.system, *shared)


class Model(Protocol):
    def send(self, request: ModelRequest) -> ModelReply:
        """Safe to call from several threads. Raises ModelError, after a bounded wait."""
