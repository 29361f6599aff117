"""A repository's life as random steps, with rests in which the invariants are checked."""

import random

from tests.endurance import changes, goal, posts, steward, troubles
from tests.endurance.invariants import INVARIANTS

WEIGHTS = {
    posts.post: 7,
    posts.open_issue: 1,
    steward.remark: 4,
    changes.push: 2,
    changes.push_to_branch: 1,
    changes.propose: 3,
    changes.decide: 6,
    changes.edit_state: 2,
    changes.draft_piece: 1,
    changes.move_folder: 1,
    changes.retitle: 1,
    changes.rewrite_history: 1,
    changes.odd_commit: 1,
    troubles.wait: 2,
    troubles.toggle_protection: 1,
    troubles.change_token: 1,
    troubles.delete_ledger: 1,
    troubles.trouble_the_inbox: 1,
    troubles.run_round: 11,
}


class Life:
    """Takes the steps, and remembers what people did so that the invariants can look for it."""

    def __init__(self, bot, model, seed):
        self.bot = bot
        self.github = bot.github
        self.model = model
        self.seed = seed
        self.dice = random.Random(seed)
        self.step = 0
        self.log = []
        self.commands = []
        self.edits = []
        self.attempted = []
        self.attempts = ""
        self.grades = {}
        self.peoples_words = {}
        self.pushed_branches = set()
        self.drafted = 0
        self.lost_ledger = False
        self.moods = []
        self.answers = steward.model_of(self)
        model.always(self.answers)
        bot.push(goal.FILES)

    def remember_words(self, item):
        self.peoples_words[item.number] = (item.title, item.body, list(item.labels))

    def live(self, steps):
        for take_step in self.dice.choices(list(WEIGHTS), list(WEIGHTS.values()), k=steps):
            self.step += 1
            self.log.append(f"{self.step} {take_step.__name__}")
            self.log[-1] += f": {take_step(self)!r}"
            self.github.advance(seconds=7)
            if self.dice.random() < 0.08:
                self.rest()
        self.rest()

    def rest(self):
        self.log.append("rest")
        self.github.advance(hours=2)
        self._run_until_idle()
        for invariant in INVARIANTS:
            invariant(self)

    def _run_until_idle(self):
        for _ in range(30):
            self.github.forget()
            job = self.bot.run()
            assert job.code == 0, job.log
            if all(write.status >= 400 for write in self.github.writes):
                return
        raise AssertionError(f"It never comes to rest: {list(map(str, self.github.writes))}")
