"""Tokens are set aside before a request is sent, so that calls made at once can't overspend together."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Condition

from bot.core.result import Reason
from bot.llm.messages import Cached, ModelError, ModelReply, ModelRequest, Usage

BYTES_PER_TOKEN = 3
"""Nearer 4 in English prose. Guessing high errs toward sending less."""
SHORTEST_REPLY = 1000


def tokens_in(*texts: str) -> int:
    return sum(len(text.encode(errors="replace")) for text in texts) // BYTES_PER_TOKEN


def _input_tokens(request: ModelRequest) -> int:
    return tokens_in(
        request.system,
        json.dumps([request.schema, [(tool.description, tool.schema) for tool in request.tools]]),
        *(block.text if isinstance(block, Cached) else block for block in request.blocks),
        *(text for turn in request.turns for text in (json.dumps(turn.answer.content), *turn.results)),
    )


class TokenBudget:
    def __init__(self, spent: int) -> None:
        self.usage = Usage()
        self._earlier, self._held = spent, 0
        self._ceilings: list[int] = []
        self._changed = Condition()

    @contextmanager
    def allowance(self, tokens: int) -> Iterator[None]:
        self._ceilings.append(self.usage.total + tokens)
        try:
            yield
        finally:
            self._ceilings.pop()

    def left(self, budget: int) -> int:
        return min([budget - self._earlier, *self._ceilings]) - self.usage.total

    def pay(self, budget: int, request: ModelRequest, send: Callable[[ModelRequest], ModelReply]) -> ModelReply:
        """Near the end of the budget, calls go one at a time and the reply gets only the room that is left."""
        needed = _input_tokens(request)
        with self._changed:
            self._changed.wait_for(
                lambda: not self._held or self._held + needed + request.max_tokens <= self.left(budget)
            )
            room = min(request.max_tokens, self.left(budget) - needed)
            if room < min(SHORTEST_REPLY, request.max_tokens):
                raise self._spent(budget)
            self._held += needed + room
        used = Usage()
        try:
            answer = send(replace(request, max_tokens=room))
            used = answer.usage
            return answer
        finally:
            with self._changed:
                self._held -= needed + room
                self.usage += used
                self._changed.notify_all()

    def _spent(self, budget: int) -> ModelError:
        if self._ceilings and min(self._ceilings) < budget - self._earlier:
            return ModelError(Reason.BUDGET, "This work's share of the token budget is spent.")
        advice = (
            f"The budget of {budget:,} tokens doesn't cover every call. Verdicts so far are kept for the next run. "
            "Raise `budget:` in IDEAL.md's frontmatter, or narrow the evidence with `from:`."
        )
        return ModelError(Reason.BUDGET, "Too little of the token budget is left.", advice)
