"""Choose as much of a thread as a brief has room for, however long the thread is. No model is asked."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import log

from bot.core.text import one_line, plural

ROOM = 24_000
"""The characters that a thread may take.

Half is for the newest posts. The rest is for the first post and those that bear on the newest.
"""
LONGEST_POST = 8000
LONGEST_EXCERPT = 900
_ROOM_FOR_SKIP_LINE = 40
"""The characters kept for the line that counts the posts left out before an excerpt."""


@dataclass(frozen=True)
class Post:
    """One comment in a thread, or one note."""

    day: date | str
    by: str
    text: str

    def shown(self, limit: int = LONGEST_POST) -> str:
        """Return the post under its date and author, cut at `limit` characters."""
        text = self.text.strip()
        if len(text) > limit:
            text = f"{text[:limit]}\n[cut here]"
        return f"[{self.day}, {self.by}]\n{text}"


def thread_excerpt(posts: Sequence[Post], about: str = "", room: int = ROOM) -> str:
    """Return the posts that fit, oldest first. Those that are left out are counted where they stood."""
    kept = _newest_posts(posts, room)
    older_posts = posts[: len(posts) - len(kept)]
    if older_posts:
        room -= sum(map(len, kept.values()))
        kept |= _relevant_excerpts(older_posts, _terms(f"{about} {posts[-1].text}"), room)

    paragraphs = []
    previous = -1
    for index in sorted(kept):
        if skipped := index - previous - 1:
            paragraphs.append(f"[{plural(skipped, 'post')} left out]")
        paragraphs.append(kept[index])
        previous = index
    return "\n\n".join(paragraphs)


def _newest_posts(posts: Sequence[Post], room: int) -> dict[int, str]:
    """Return all posts by index if they fit, and otherwise the newest ones, in up to half of the room."""
    texts = [post.shown() for post in posts]
    if sum(map(len, texts)) <= room:
        return dict(enumerate(texts))
    kept: dict[int, str] = {}
    used = 0
    for index in reversed(range(len(texts))):
        used += len(texts[index])
        if kept and used > room // 2:
            break
        kept[index] = texts[index]
    return kept


def _relevant_excerpts(posts: Sequence[Post], wanted: set[str], room: int) -> dict[int, str]:
    """Fill the room with excerpts, by index: the first post's, and then those of the most relevant posts."""
    excerpts = {}
    for index in dict.fromkeys([0, *_rank_by_relevance(posts, wanted)]):
        text = _excerpt(posts[index], wanted)
        if len(text) <= room:
            excerpts[index] = text
            room -= len(text) + _ROOM_FOR_SKIP_LINE
    return excerpts


def _terms(text: str) -> set[str]:
    """Return the words of four letters or more."""
    return set(re.findall(r"\w{4,}", text.casefold()))


def _rank_by_relevance(posts: Sequence[Post], wanted: set[str]) -> list[int]:
    """Sort the posts' indexes by the rare words that each shares with `wanted`. Among equals, the newer is first."""
    shared_terms = [_terms(post.text) & wanted for post in posts]
    counts = Counter(term for terms in shared_terms for term in terms)

    def score(index: int) -> float:
        return round(sum(log(len(posts) / counts[term]) for term in shared_terms[index]), 6)

    return sorted(range(len(posts)), key=lambda index: (score(index), index), reverse=True)


def _excerpt(post: Post, wanted: set[str]) -> str:
    """Return a short post whole. Of a long one, return the paragraph that shares the most words with `wanted`."""
    if len(post.text) <= LONGEST_EXCERPT:
        return post.shown()
    paragraphs = re.split(r"\n\s*\n", post.text)
    best = max(paragraphs, key=lambda paragraph: len(_terms(paragraph) & wanted))
    return f"[{post.day}, {post.by}, in part]\n{one_line(best, LONGEST_EXCERPT)}"
