"""Reads the posts that aren't comments, who edited a post, and who reacted to it.

Reviews and edits come from the GraphQL API. REST takes two requests for each pull request, and names no editor.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from bot.adapters.github_json import GHOST, read_body, read_time, read_user
from bot.adapters.rest import PAGE, Json, Rest
from bot.core.github import Comment, Conversation, PostEdit, User

# GitHub numbers each kind of post separately. These offsets keep them apart, and are stored in receipts and trailers.
DESCRIPTION_IDS = 2 * 10**15
REVIEW_IDS = 3 * 10**15
LINE_COMMENT_IDS = 4 * 10**15

REVIEWS = """query Reviews($ids: [ID!]!) {
  nodes(ids: $ids) { ... on PullRequest { number reviews(last: 30) { nodes {
    id fullDatabaseId body lastEditedAt state submittedAt
    author { __typename login ... on User { databaseId } }
    comments(first: 100) { nodes { id fullDatabaseId body lastEditedAt } }
  } } } }
}"""
"""For a page of pull requests, these sizes stay under GitHub's limit of 500,000 nodes."""
EDITS = """query Edits($id: ID!) {
  node(id: $id) { ... on Comment { userContentEdits(first: 100) { nodes {
    editedAt editor { __typename login ... on User { databaseId } }
  } } } }
}"""
REACT = """mutation React($id: ID!) {
  addReaction(input: {subjectId: $id, content: ROCKET}) { clientMutationId }
}"""
"""REST can't react to a review."""
REACTORS = """query Reactors($id: ID!) {
  node(id: $id) { ... on Reactable { reactionGroups { content reactors(first: 100) { nodes {
    __typename ... on Actor { login } ... on User { databaseId }
  } } } } }
}"""


def read_conversation(item: Json) -> Conversation:
    description = Comment(
        DESCRIPTION_IDS + item["id"],
        item["number"],
        read_user(item),
        read_body(item),
        read_time(item["created_at"]),
        read_time(item["updated_at"]),
        item["node_id"],
    )
    return Conversation(description, "pull_request" in item, item["locked"])


def review_posts(rest: Rest, pulls: Sequence[Conversation]) -> Iterator[Comment]:
    ids = [pull.description.node for pull in pulls]
    for start in range(0, len(ids), PAGE):
        for pull in rest.query(REVIEWS, ids=ids[start : start + PAGE])["nodes"]:
            for review in pull["reviews"]["nodes"]:
                if review["submittedAt"]:
                    yield from _read_review(review, pull["number"])


def edits(rest: Rest, post: Comment) -> list[PostEdit]:
    history = rest.query(EDITS, id=post.node)["node"]["userContentEdits"] or {"nodes": []}
    return [PostEdit(_read_actor(edit["editor"]), read_time(edit["editedAt"])) for edit in history["nodes"]]


def acknowledgers(rest: Rest, post: str) -> list[User]:
    groups = rest.query(REACTORS, id=post)["node"]["reactionGroups"] or []
    rockets = [group for group in groups if group["content"] == "ROCKET"]
    return [_read_actor(actor) for group in rockets for actor in group["reactors"]["nodes"]]


def _read_review(review: Json, number: int) -> Iterator[Comment]:
    """Yield a review and its comments on lines. All date from its submission, since they were drafts until then."""
    author = _read_actor(review["author"])
    submitted = read_time(review["submittedAt"])

    def read_post(item: Json, offset: int) -> Comment:
        post_id = offset + int(item["fullDatabaseId"])
        return Comment(post_id, number, author, read_body(item), submitted, _last_edited(item, submitted), item["id"])

    yield replace(read_post(review, REVIEW_IDS), requests_changes=review["state"] == "CHANGES_REQUESTED")
    for comment in review["comments"]["nodes"]:
        yield read_post(comment, LINE_COMMENT_IDS)


def _last_edited(item: Json, submitted: datetime) -> datetime:
    if item["lastEditedAt"]:
        return read_time(item["lastEditedAt"])
    return submitted


def _read_actor(actor: Json | None) -> User:
    """Read a user or an App. GraphQL leaves `[bot]` off an App's login, which could then be a person's."""
    if not actor:
        return User(GHOST["login"])
    if actor["__typename"] == "Bot":
        return User(f"{actor['login']}[bot]", bot=True)
    return User(actor["login"], actor.get("databaseId") or 0)
