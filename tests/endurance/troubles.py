"""Steps in which time passes, settings change, and rounds run while things fail."""

import random
import shutil
from itertools import count

from tests.endurance import posts
from tests.fakes.github import DROP
from tests.fakes.model import BAD

FAILURES = [500, 502, DROP]


def wait(life):
    hours = life.dice.choice([1, 20, 50])
    life.github.advance(hours=hours)
    return hours


def toggle_protection(life):
    life.github.protected = not life.github.protected
    return life.github.protected


def change_token(life):
    app = life.dice.choice([None, "idyll-app"])
    life.bot.token = life.github.token(app=app)
    return app


def delete_ledger(life):
    """Delete the ledger's branch, and the checkout that has a copy of it."""
    if "idyll/ledger" in life.github.branches:
        life.github.delete_branch("idyll/ledger")
        shutil.rmtree(life.bot.checkout())
        life.lost_ledger = True


def _nothing(life):
    return None


def _failed_write(life):
    fault = {
        "which": life.dice.randint(1, 6),
        "status": life.dice.choice(FAILURES),
        "after": life.dice.random() < 0.5,
        "crash": life.dice.random() < 0.5,
    }
    life.github.fail(**fault)
    return fault


def _one_failed_request(life):
    """Fail one request: the Nth of all, of the fetches or of the pushes."""
    method, most = life.dice.choice([("", 25), ("FETCH", 6), ("PUSH", 2)])
    which = life.dice.randint(1, most)
    status = life.dice.choice(FAILURES)
    seen = count(1)
    life.github.fail(lambda request: request.method.startswith(method) and next(seen) == which, status, times=1)
    return method, which, status


def _refused_pushes(life):
    life.github.push_rule = "Pushes are paused."


def _flaky_requests(life):
    dice = random.Random(life.dice.random())
    life.github.fail(lambda request: dice.random() < 0.3)


def _rate_limit(life):
    life.github.requests_remaining = life.dice.randint(0, 50)
    return life.github.requests_remaining


def _model_refusal(life):
    life.model.always(BAD["refusal"])


def run_round(life):
    """Run a round. Events that no round follows are the dropped ones, and rounds in a row the repeated ones."""
    troubles = [_nothing, _failed_write] * 2 + [_one_failed_request, _flaky_requests, _rate_limit, _model_refusal]
    return _round_with(life, life.dice.choice(troubles))


def trouble_the_inbox(life):
    """Leave a record waiting in the inbox, and send another while a request fails or pushes are refused."""
    life.github.protected = True
    first = posts.log(life, "owner")
    _round_with(life, _nothing)
    life.step += 1
    second = posts.log(life, "owner")
    return first, second, _round_with(life, life.dice.choice([_one_failed_request] * 2 + [_refused_pushes]))


def _round_with(life, trouble):
    github = life.github
    unanswered = [command for command in life.commands if not life.bot.reply_to(command)]
    details = trouble(life)
    github.advance(minutes=1)
    run = life.dice.choice([life.bot.job] * 3 + [life.bot.workflow] * 7)
    run()
    if github.push_rule:
        for command in unanswered:
            command.refused = "couldn't be carried out" in (life.bot.reply_to(command) or "")
    github.recover()
    github.push_rule = ""
    life.model.always(life.answers)
    return run.__name__, trouble.__name__, details
