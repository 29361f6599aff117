"""One exchange with a language model, in plain values."""

from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass
from math import ceil
from typing import Any, Protocol

from bot.core.result import Reason
from bot.core.text import digest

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


class UnusableReply(ModelError):
    """The model did answer, and was paid for it, but not with what was asked for."""

    def __init__(self, message: str) -> None:
        super().__init__(Reason.OUTAGE, message)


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
    second: bool = False
    """It is for the second judge, which may have a server of its own."""

    @property
    def shown(self) -> list[str]:
        """The texts of the blocks, and what the tools have returned."""
        results = [result for turn in self.turns for result in turn.results]
        return [*map(_block_text, self.blocks), *results]

    @property
    def prefix(self) -> tuple[str, ...]:
        """The texts that other requests share through the cache. There are none unless a block is `Cached`."""
        shared = [block.text for block in self.blocks if isinstance(block, Cached)]
        if not shared:
            return ()
        return (self.system, *shared)

    @property
    def prefix_key(self) -> str:
        """The same for all requests that share a cached prefix."""
        return digest(self.model, self.second, *self.prefix)


def _block_text(block: str | Cached) -> str:
    if isinstance(block, Cached):
        return block.text
    return block


OnStart = Callable[[Usage], None]
"""Is told that a reply has begun, and what its input cost."""


class Model(Protocol):
    def address(self, second: bool) -> str:
        """Return the URL of the first or the second judge's server. It is empty for Anthropic's own API."""

    def start_loading(self) -> None:
        """Begin to load what a call needs, and return at once."""

    def send(self, request: ModelRequest, on_start: OnStart) -> ModelReply:
        """Return the whole reply. Call `on_start` for each reply that begins, also for one that then breaks off.

        It is safe to call from several threads. Raises ModelError, after a bounded wait.
        """
