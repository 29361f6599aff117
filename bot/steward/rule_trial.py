"""Try a rule for the judge on the held-out corrections, which neither the rule nor the judge has seen."""

from dataclasses import dataclass, replace

from bot.core.rules import WrittenRule
from bot.core.scope import Scope
from bot.core.text import plural
from bot.verify.judge.calibration import Calibration, corrected_cases, count_agreed, count_false_passes, replay
from bot.verify.judge.judge import Judge


@dataclass(frozen=True)
class Score:
    """How the judge did on some cases."""

    agreed: int
    false_satisfied: int
    answered: int

    @classmethod
    def of(cls, calibration: Calibration) -> "Score":
        answered = calibration.answered
        return cls(count_agreed(answered), count_false_passes(answered), len(answered))


@dataclass(frozen=True)
class Trial:
    """The judge's results on the same cases, without a rule and with it."""

    without_rule: Score
    with_rule: Score
    failure: str = ""
    """Why a case got no verdict, if one didn't."""

    @property
    def objection(self) -> str:
        """Why the rule may not be proposed. It is empty if the rule was tried on every case and did no worse."""
        if self.failure:
            return f"It couldn't be tried on every held-out correction. {self.failure}"
        if not self.with_rule.answered:
            return "It can't be tried: no held-out correction that it bears on can be replayed."
        more = self.with_rule.false_satisfied - self.without_rule.false_satisfied
        if more > 0:
            return f"With it the judge passes {plural(more, 'more case')} that should not pass."
        fewer = self.without_rule.agreed - self.with_rule.agreed
        if fewer > 0:
            return f"With it the judge gets {plural(fewer, 'more case')} wrong."
        return ""


def try_rule(rule: WrittenRule, scope: Scope, judge: Judge) -> Trial:
    """Replay the held-out corrections that a rule bears on, as the judge is now and then with the rule."""
    if not judge.model_client.available:
        nothing = Score(0, 0, 0)
        return Trial(nothing, nothing, "That needs the model: set ANTHROPIC_API_KEY.")
    cases, _ = corrected_cases(scope)
    held_out = [case for case in cases if case.group == "held_out" and rule.guides_judge_on(case.task.criterion.id)]
    ruled = [replace(case, task=replace(case.task, rules=(*case.task.rules, rule.words))) for case in held_out]
    before = replay(held_out, judge, ())
    after = replay(ruled, judge, ())
    failures = [result.explanation for _, result in (*before.unanswered, *after.unanswered)]
    return Trial(Score.of(before), Score.of(after), "".join(failures[:1]))
