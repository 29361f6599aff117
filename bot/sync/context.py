"""What every step of a round is given."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from bot.core.doc import Block
from bot.core.github import Comment, Conversation, GitHub, Pull, Site
from bot.core.idyll import Broken, Idyll
from bot.core.repository import Repository
from bot.core.snapshot import Snapshot
from bot.goal.find import find_idylls
from bot.progress.aim import Aim, criteria_of, read_aims
from bot.progress.lineage import Lineage
from bot.sync.branches import Branches
from bot.sync.cursor import Cursor
from bot.sync.issues import BotIssues, ClosedIssue
from bot.sync.ledger import Ledger
from bot.sync.measurements import Measurements
from bot.sync.messages import PULLS_OFF
from bot.sync.reconciler import Reconciler
from bot.sync.request import RunVerb
from bot.sync.verified import Verified
from bot.sync.view import GitHubView
from bot.sync.writer import Writer, writes_left
from bot.verify.verifier import Verifier


@dataclass(frozen=True)
class RoundOptions:
    path: str = "."
    """Only the idylls in this folder are kept."""
    exclude: Sequence[str] = ()
    dry_run: bool = False
    last: bool = True
    """No job will bring more measurements, so what isn't back must be shown as it is."""
    woken_by: str = ""
    """The GraphQL id of the post whose event started this run, if one did."""
    job_results: Mapping[str, bytes] | None = None
    """The files that the `work` jobs of this run uploaded, by key. Only the `publish` job has them."""
    secrets: Mapping[str, str] = field(default_factory=dict)
    """This job's secrets, by name. No worker's result may hold one."""


class Context:
    """One round's view of Git and GitHub, and its means of writing to them."""

    verified: Verified
    """Where each idyll stands. The step `verify_default_branch` sets it."""

    def __init__(
        self,
        repository: Repository,
        github: GitHub,
        site: Site,
        base: str,
        ledger: Ledger,
        verifier: Verifier,
        measurements: Measurements,
        run_verb: RunVerb,
        options: RoundOptions,
    ) -> None:
        self.repository = repository
        self.github = github
        self.site = site
        self.now = site.now
        self.ledger = ledger
        self.verifier = verifier
        self.measurements = measurements
        self.run_verb = run_verb
        self.options = options
        self.cursor = Cursor(ledger, site.now)
        self.lineage = Lineage.read(repository, base, site.now.date())
        self.issues = self._read_issues()
        self.writer = Writer(github, options.dry_run, writes_left(ledger, site.now))
        self.branches = Branches(repository, self.writer, site, base, github.open_pulls(), lambda: self.closed_pulls)
        if not github.has_pulls:
            self.writer.refuse(PULLS_OFF)
        self.reconciler = Reconciler(self.writer, site, lambda: self.branches, self.issues, ledger)
        self.left_work = False
        """Whether a step left work for another round on purpose."""
        self.replies: list[Block] = []
        """What the steward says where there is no GitHub to say it on."""

    @property
    def base(self) -> Snapshot:
        """The files of the default branch, with the records that this round has committed."""
        return self.repository.snapshot(self.branches.base)

    @property
    def idylls(self) -> list[Idyll]:
        """The idylls on the default branch that can be read."""
        return [idyll for idyll in self.find_idylls(self.base) if isinstance(idyll, Idyll)]

    @property
    def unfinished(self) -> bool:
        return self.left_work or bool(self.writer.interruptions)

    @cached_property
    def comments(self) -> list[Comment]:
        """The comments that were made or edited since the cursor."""
        comments = self.github.comments(self.cursor.since)
        self.cursor.count_items(len(comments))
        return comments

    @cached_property
    def conversations(self) -> list[Conversation]:
        """The issues and pull requests that changed since the cursor."""
        return self.github.conversations(self.cursor.since)

    @cached_property
    def review_posts(self) -> list[Comment]:
        """The reviews of those pull requests, older ones too, and their comments on lines."""
        return self.github.review_posts([conversation for conversation in self.conversations if conversation.is_pull])

    @cached_property
    def closed_pulls(self) -> list[Pull]:
        """The closed pull requests that changed since the cursor."""
        pulls = self.github.closed_pulls(self.cursor.since)
        self.cursor.count_items(len(pulls))
        return pulls

    @property
    def view(self) -> GitHubView:
        return GitHubView(lambda: self.github, self.issues, self.branches.pulls)

    def find_idylls(self, snapshot: Snapshot) -> list[Idyll | Broken]:
        return find_idylls(snapshot, self.options.path, self.options.exclude)

    def aims(self, pull: Pull) -> list[Aim]:
        """Return the criteria that a pull request says it attempts, under their present names.

        A closed one keeps an aim that can't be read just now, so that a typo in the goal loses no attempt.
        """
        former: dict[Aim, Aim] = {}
        for idyll in self.find_idylls(self.base):
            former |= self.lineage.past_aims(idyll.folder)
        aims = read_aims(pull.body, self.idylls, self.issues.keys, former)
        if pull.closed:
            return aims
        present = criteria_of(self.idylls)
        return [aim for aim in aims if aim in present]

    @contextmanager
    def retrying_from(self, moment: datetime) -> Iterator[None]:
        """Handle something that happened at `moment`. If that fails, the round goes on and the next sees it again."""
        finished = False
        with self.writer.recording_failures():
            yield
            finished = True
        if not finished:
            self.cursor.hold(moment)

    def _read_issues(self) -> BotIssues:
        known = self.ledger.table("closed", ClosedIssue)
        if not self.site.has_issues:
            return BotIssues(self.github, [], [], known)
        open_issues = self.github.issues(True)
        closed_issues = self.github.issues(False, self.cursor.stored)
        self.cursor.count_items(len(closed_issues))
        return BotIssues(self.github, open_issues, closed_issues, known, self.lineage.issue_key)
