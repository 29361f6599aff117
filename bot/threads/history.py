"""As much of a thread as a brief has room for, however long it has grown. No model is asked."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import log

from bot.core.text import one_line, plural

ROOM = 24_000
"""In characters. Half is for the newest posts, and the rest for the first and those that bear on the newest."""
LONGEST_POST, EXCERPT = 8000, 900


@dataclass(frozen=True)
class Post:
    day: date
    by: str
    text: str

    def shown(self, limit: int = LONGEST_POST) -> str:
        text = self.text.strip()
        return f"[{self.day}, {self.by}]\n" + (text if len(text) <= limit else f"{text[:limit]}\n[cut here]")


def thread_excerpt(posts: Sequence[Post], about: str = "") -> str:
    """Oldest first. Whatever is left out is counted where it stood."""
    kept, room = dict[int, str](), ROOM
    whole = sum(len(post.shown()) for post in posts) <= ROOM
    for at in reversed(range(len(posts))):
        if not whole and kept and room - len(posts[at].shown()) < ROOM // 2:
            break
        kept[at] = posts[at].shown()
        room -= len(kept[at])
    older = len(posts) - len(kept)
    wanted = _terms(f"{about} {posts[-1].text}") if older else set()
    for at in dict.fromkeys([0, *_ranked(posts[:older], wanted)] if older else []):
        if len(text := _excerpt(posts[at], wanted)) <= room:
            kept[at] = text
            room -= len(text) + 40  # and the line that counts what is skipped before it
    lines, last = [], -1
    for at in sorted(kept):
        if skipped := at - last - 1:
            lines.append(f"[{plural(skipped, 'post')} left out]")
        lines.append(kept[at])
        last = at
    return "\n\n".join(lines)


def _terms(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.casefold()))


def _ranked(posts: Sequence[Post], wanted: set[str]) -> list[int]:
    """By the rare words that each shares with what is asked. Among equals, the newer comes first."""
    shared = [_terms(post.text) & wanted for post in posts]
    counts = Counter(term for terms in shared for term in terms)
    scores = [round(sum(log(len(posts) / counts[term]) for term in terms), 6) for terms in shared]
    return sorted(range(len(posts)), key=lambda at: (scores[at], at), reverse=True)


def _excerpt(post: Post, wanted: set[str]) -> str:
    """Of a long post, the paragraph that shares the most."""
    if len(post.text) <= EXCERPT:
        return post.shown()
    best = max(re.split(r"\n\s*\n", post.text), key=lambda paragraph: len(_terms(paragraph) & wanted))
    return f"[{post.day}, {post.by}, in part]\n{one_line(best, EXCERPT)}"
