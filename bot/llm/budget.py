"""The token budget. Tokens are reserved before a request is sent, so that calls made at once can't overspend."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Condition

from bot.core.result import Reason
from bot.llm.messages import ModelError, ModelReply, ModelRequest, OnStart, Usage

BYTES_PER_TOKEN = 2.5
"""The newest models' tokens are about this long in English. Other scripts take more bytes, and more tokens."""
SHORTEST_REPLY = 1000


def tokens_in(*texts: str) -> int:
    """Estimate how many tokens some texts take."""
    return int(sum(len(text.encode(errors="replace")) for text in texts) / BYTES_PER_TOKEN)


def _input_tokens(request: ModelRequest) -> int:
    tools = [(tool.description, tool.schema) for tool in request.tools]
    answers = [json.dumps(turn.answer.content) for turn in request.turns]
    return tokens_in(request.system, json.dumps([request.schema, tools]), *request.shown, *answers)


def _in_cache(usage: Usage) -> int:
    return usage.cache_read + usage.cache_write


class TokenBudget:
    """Counts the tokens that are billed and reserved. `spent` is what earlier runs took from the same budget."""

    def __init__(self, spent: int) -> None:
        self.usage = Usage()
        self._spent_earlier = spent
        self._reserved = 0
        self._ceilings: list[int] = []
        self._changed = Condition()
        self._cached_prefixes: dict[str, int] = {}
        """How many tokens the API has cached of each prefix."""

    @contextmanager
    def allowance(self, tokens: int) -> Iterator[None]:
        """Limit all calls inside this `with` to so many tokens together."""
        self._ceilings.append(self.usage.billed + tokens)
        try:
            yield
        finally:
            self._ceilings.pop()

    def left(self, budget: int) -> int:
        return min([budget - self._spent_earlier, *self._ceilings]) - self.usage.billed

    def pay(
        self,
        budget: int,
        request: ModelRequest,
        send: Callable[[ModelRequest, OnStart], ModelReply],
        on_cached: Callable[[], None],
    ) -> ModelReply:
        """Reserve tokens for a request, send it, and count what it used. Call `on_cached` once a reply begins.

        Near the end of the budget, calls go one at a time and the reply gets only the room that is left.
        """
        needed = self._expected_input(request).billed
        with self._changed:
            self._changed.wait_for(
                lambda: not self._reserved or self._reserved + needed + request.max_tokens <= self.left(budget)
            )
            room = min(request.max_tokens, self.left(budget) - needed)
            if room < min(SHORTEST_REPLY, request.max_tokens):
                raise self._exhausted_error(budget)
            self._reserved += needed + room
        charges: list[Usage] = []  # One for each reply that began, since the input of a broken one is billed too.

        def on_start(usage: Usage) -> None:
            charges.append(usage)
            if not request.turns:
                self._cached_prefixes[request.prefix_key] = _in_cache(usage)
            on_cached()

        try:
            reply = send(replace(request, max_tokens=room), on_start)
            charges[-1] = reply.usage
            return reply
        finally:
            with self._changed:
                self._reserved -= needed + room
                self.usage = sum(charges, self.usage)
                self._changed.notify_all()

    def _expected_input(self, request: ModelRequest) -> Usage:
        """Estimate how a request's input will be billed. What the API has said it cached is read from there."""
        tokens = _input_tokens(request)
        if request.turns:
            cached = _in_cache(request.turns[-1].answer.usage)
        elif request.prefix:
            cached = self._cached_prefixes.get(request.prefix_key, 0)
        else:
            return Usage(input=tokens)
        return Usage(cache_read=cached, cache_write=max(0, tokens - cached))

    def _exhausted_error(self, budget: int) -> ModelError:
        if self._ceilings and min(self._ceilings) < budget - self._spent_earlier:
            return ModelError(Reason.BUDGET, "This work's share of the token budget is spent.")
        advice = (
            f"The budget of {budget:,} tokens doesn't cover every call. Verdicts so far are kept for the next run. "
            "Raise `budget:` in IDEAL.md's frontmatter, or narrow the evidence with `from:`."
        )
        return ModelError(Reason.BUDGET, "Too little of the token budget is left.", advice)
