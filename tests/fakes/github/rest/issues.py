"""Issues and their comments. A pull request is an issue too, under its own permission."""

from tests.fakes.github import shapes
from tests.fakes.github.rest.routing import route
from tests.fakes.github.state import COPILOT, Issue, Pull, Refusal, invalid

PAGED = "per_page page"


def _admit(call, kind, author=None):
    """Anyone who can read may write as themselves: `author` is whose text this call touches."""
    if kind is Issue and not call.hub.has_issues:
        raise Refusal(410, "Issues has been disabled in this repository.")
    own = call.token.personal and author == call.token.user
    call.require("pull-requests" if kind is Pull else "issues", "read" if own else None)


def _visible_kinds(call):
    allowed = [kind for kind, scope in ((Issue, "issues"), (Pull, "pull-requests")) if call.may(scope)]
    if not allowed:
        raise call.token.refusal()
    return [kind for kind in allowed if kind is Pull or call.hub.has_issues]


def _label_and_assign(call, item):
    """Without push access, both are dropped in silence."""
    if call.token.personal and not call.may("issues"):
        return
    if "labels" in call.body:
        item.labels = list(dict.fromkeys(x if isinstance(x, str) else x["name"] for x in call.body["labels"]))
    if "assignees" in call.body:
        item.assignees = _assignable(call)


def _assignable(call):
    def can_be_assigned(login):
        return call.token.personal if login == COPILOT else call.hub.permission(login) in ("write", "admin")

    return list(filter(can_be_assigned, call.body.get("assignees", [])))


@route("GET ~/issues", None, f"labels state creator since sort direction {PAGED}")
def list_issues(call, hub):
    kinds, state, creator = _visible_kinds(call), call.query.get("state", "open"), call.query.get("creator")
    wanted = {name.strip().lower() for name in call.query.get("labels", "").split(",") if name}
    items = [
        item
        for item in call.since(hub.items.values())
        if type(item) in kinds
        and state in ("all", item.state)
        and creator in (None, item.user)
        and wanted <= {name.lower() for name in item.labels}
    ]
    return call.page(call.ordered(items, "desc"), shapes.issue)


@route("GET ~/issues/{issue_number}", None)
def get_issue(call, hub, issue_number):
    item = hub.item(int(issue_number))
    _admit(call, type(item))
    return shapes.issue(hub, item)


@route("POST ~/issues", None, status=201)
def create_issue(call, hub):
    _admit(call, Issue, call.token.user)
    call.check_text("Issue")
    item = hub.add_item(Issue, call.body["title"], call.body.get("body"), call.token.user)
    _label_and_assign(call, item)
    return shapes.issue(hub, item)


@route("PATCH ~/issues/{issue_number}", None)
def update_issue(call, hub, issue_number):
    item = hub.item(int(issue_number))
    _admit(call, type(item), item.user)
    update(call, item)
    _label_and_assign(call, item)
    return shapes.issue(hub, item)


def update(call, item):
    """What editing an issue and editing a pull request have in common."""
    call.check_text("Issue")
    if call.body.get("state") == "closed":
        call.hub.close(item, call.token.user, call.body.get("state_reason") or "completed")
    elif call.body.get("state") == "open":
        call.hub.reopen(item)
    call.hub.edit(
        item, call.token.user, **{name: call.body[name] or "" for name in ("title", "body") if name in call.body}
    )


@route("POST ~/issues/{issue_number}/assignees", None, status=201)
def add_assignees(call, hub, issue_number):
    item = hub.item(int(issue_number))
    _admit(call, type(item))
    if added := [login for login in _assignable(call) if login not in item.assignees]:
        hub.edit(item, assignees=item.assignees + added)
    return shapes.issue(hub, item)


@route("GET ~/issues/comments", None, f"since sort direction {PAGED}")
def list_all_comments(call, hub):
    kinds = _visible_kinds(call)
    comments = [comment for comment in call.since(hub.comments) if type(hub.items[comment.number]) in kinds]
    return call.page(call.ordered(comments, "desc") if "sort" in call.query else comments, shapes.comment)


@route("GET ~/issues/{issue_number}/comments", None, f"since {PAGED}")
def list_comments(call, hub, issue_number):
    item = hub.item(int(issue_number))
    _admit(call, type(item))
    return call.page(call.since(item.comments), shapes.comment)


def _comment_body(call):
    call.check_text("IssueComment")
    if not call.body["body"].strip():
        raise invalid("IssueComment", "Body cannot be blank", field="body")
    return call.body["body"]


@route("POST ~/issues/{issue_number}/comments", None, status=201)
def create_comment(call, hub, issue_number):
    item = hub.item(int(issue_number))
    _admit(call, type(item), call.token.user)
    if item.locked and hub.permission(call.token.user) not in ("write", "admin"):
        raise Refusal(403, "Unable to create comment because issue is locked.")
    return shapes.comment(hub, hub.comment(item, _comment_body(call), call.token.user))


@route("PATCH ~/issues/comments/{comment_id}", None)
def update_comment(call, hub, comment_id):
    comment = next((comment for comment in hub.comments if comment.id == int(comment_id)), None)
    if not comment:
        raise Refusal(404, "Not Found")
    _admit(call, type(hub.item(comment.number)), comment.user)
    hub.edit(comment, call.token.user, body=_comment_body(call))
    return shapes.comment(hub, comment)
