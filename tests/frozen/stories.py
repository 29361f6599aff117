"""Three short stories that between them use everything that is stored.

Each ends with nothing left for a round to do, but for the one reply or job that it leaves waiting.
"""

from unittest.mock import patch

from tests.fakes.findings import finds
from tests.fakes.model import BAD
from tests.folder import Folder, ideal
from tests.steward.replies import is_for_steward, new_words, thought
from tests.steward.test_first_criteria import DRAFT, GOAL
from tests.work.workers import ADD, COUNT, counting, task, worker

FLAW = "It is very unique."
ESSAY = f"# Essay\n\n## Opening\n\nThe river rises in the north.\n\n## Close\n\n{FLAW}\n"
MENDED = ESSAY.replace(FLAW, "It reaches the sea in May.")
NOTES = {f"contact/2027-01-0{day}.md": f"Ate crisps at midnight on day {day}.\n" for day in (4, 5, 6)}
SEEN = [{"path": path, "quote": text.strip()} for path, text in NOTES.items()]
UNANSWERED = "79.2 this morning."
VERBS_FOR = {
    "79.5 this morning.": "log weight=79.5",
    "97 this morning.": "log weight=97",
    "I met Ana.": "set investors/ana stage=met",
    UNANSWERED: "log weight=79.2",
}


def answer(request):
    """The model of every story, and of every test that opens one."""
    if "This goal has no criteria" in request.text:
        return DRAFT
    if not is_for_steward(request):
        return finds({FLAW: "Nothing is more or less unique."})
    for path in new_words(request)[-1:]:
        if line := VERBS_FOR.get(request.files.get(path, "").strip()):
            return thought(line, answer="That is noted.", evidence=SEEN[:1])
    return thought()


def push_and_think(bot, model, files, reply):
    """Push some files, and give the steward this reply to them."""
    waiting = [reply]

    def first_thought(request):
        if waiting and is_for_steward(request):
            return waiting.pop()
        return answer

    model.always(first_thought)
    bot.push(files)
    model.always(answer)


def thread(github):
    return next(issue for issue in github.issues if "key=thread:" in issue.body)


def story_of_the_steward(bot, github, model):
    """Criteria are drafted, words are heard and taken back, and plans wait. The last reply is saved and no more."""
    bot.push(GOAL)
    github.merge(bot.pulls("idyll/sharpen")[0])
    files = {
        "IDEAL.md": ideal("measure: latest of weight; target: <= 78", head="steward: advise\ndeadline: 2027-01-24"),
        "INBOX.md": "1. Buy a better scale\n",
        "contact/scale.csv": "date,weight\n2027-01-08,81\n2027-01-09,80\n",
    }
    first = thought(
        new_steps=[{"text": "Clear the cupboard", "criterion": "c1"}],
        lessons=[{"text": "You eat late on weekdays.", "evidence": SEEN, "rule": "Plan no late meals."}],
        triage=[{"item": 1, "decision": "defer", "why": "The old one will do."}],
        facts=[{"date": "2027-01-06", "text": "You last ate late on 6 January.", **SEEN[2]}],
        reason="One reading says little.",
        question="Will you try no late food?",
        wake_on="2027-01-20",
    )
    push_and_think(bot, model, files | NOTES, first)
    github.merge(bot.standing)
    bot.say(
        '/idyll add walks --stages "planned, done" --field km:number\n/idyll try "No late food" --for c1 --until 2d'
    )
    reworded = github.comment(bot.status, "A slow day.\n/idyll status")
    bot.run()
    github.advance(minutes=5)
    github.edit(reworded, body="A quiet day.\n/idyll status")
    bot.run()
    for words in ("I met Ana.", "79.5 this morning.", "97 this morning.", "/idyll undo"):
        bot.say(words)

    def grading(request):
        key = request.text.partition("To grade, key `")[2].partition("`")[0]
        grade = {"key": key, "grade": "unclear", "note": "You ate late.", "evidence": SEEN}
        return thought("log weight=79.4", grades=[grade], new_steps=[{"text": "Walk to work"}])

    github.advance(days=2)
    push_and_think(bot, model, {"contact/diary.md": "The scale said 79.4 today.\n"}, grading)
    github.close(next(issue for issue in github.issues if "Walk to work" in issue.title))
    bot.run()
    github.comment(bot.status, UNANSWERED)
    with patch("bot.steward.thinking.answer"):
        bot.job()


def story_of_the_gate(bot, github, model):
    """People's pull requests are gated, graded, approved and locked, on a goal with prose and a noisy number."""
    files = {
        "IDEAL.md": ideal(
            "from: essay.md",
            "run: sh check/noisy.sh; target: >= 9000; protect: check/",
            "ask: Did a friend read it?",
        ),
        "essay.md": ESSAY,
        "text.list": "one\n",
        "check/noisy.sh": "echo $(($(wc -w < text.list) * 1000 + $(od -An -N1 -tu1 /dev/urandom)))\n",
        "registers/pieces/README.md": "---\nstages: [draft, done]\n---\n",
    }
    bot.push(files)
    bot.say("/idyll attest c3 yes\n/idyll open pieces/tides")
    longer = github.open_pull({"text.list": "one two\n"}, "Longer", f"Criterion: c2\nThread: #{thread(github).number}")
    github.review(longer, "COMMENTED", "It reads well.")
    mended = github.open_pull({"essay.md": MENDED}, "Mend the close", "Criterion: c1")
    github.open_pull({"essay.md": f"{ESSAY}\nIt is long.\n"}, "Add a line", by="stranger", fork=True)
    bot.run()
    github.close(longer)
    github.merge(mended, "squash")
    bot.run()
    github.merge(bot.standing)
    # Git exports no signature, so GitHub makes this commit and leaves it unsigned.
    with (
        patch.multiple(github, protected=True, protection_requires_signatures=True),
        patch.object(github.repository, "sign", str),
    ):
        bot.say(f"/idyll grade {longer.number} did-not-work It only pads the list")
    github.merge(bot.pulls("idyll/inbox")[0])

    lifted = github.open_pull({"essay.md": ESSAY.replace(FLAW, "It dries up.")}, "Another close")
    checked = github.open_pull({"check/more.sh": "true\n"}, "Another check", branch="rewrite")
    bot.run()
    [lock] = [path for path in github.files() if path.startswith("registers/locks/")]
    github.comment(lifted, f"/idyll reopen {lock} The river has changed")
    bot.say(f"/idyll approve {checked.sha[:12]}", on=checked)

    model.always(BAD["bad request"])
    github.push({"essay.md": f"{MENDED}\nIt freezes in winter.\n"}, branch="winter")
    bot.run()
    model.always(answer)
    bot.run()


def story_of_work(bot, github, model):
    """Workers and a source run, asked and unasked. The last job is queued and not yet ordered."""
    idle_first = f'if [ "$IDYLL_TRY" = 1 ]; then echo > idle; echo Idle; else echo a b c >> text.list; {ADD}; fi'
    criteria = (f"{COUNT}; worker: w", "from: essay.md; worker: editor")
    files = {
        "IDEAL.md": ideal(*criteria, head="steward: work"),
        "essay.md": ESSAY,
        "PLANS.md": "- [ ] Write the glossary (by `scribe`)\n",
        "registers/pieces/README.md": "---\nstages: [draft, done]\n---\n",
        "registers/sources/scale.md": "---\nrun: printf 'date,weight\\n2027-01-09,80\\n'\nfile: contact/scale.csv\n---\n",
        "registers/sources/bank.md": "---\nrun: exit 7\nfile: contact/bank.csv\n---\n",
    }
    files |= worker(f"printf '{MENDED}' > essay.md; echo Mend the close", "editor", may_edit="[essay.md]", budget=1)
    files |= worker("mkdir -p notes; echo $$ > notes/g; echo Write it; echo Finding: the index is stale", "scribe")
    files |= worker("echo The start is slow.", "critic")
    bot.push(counting(idle_first, budget=2) | files)
    for pull in bot.pulls("idyll/work"):
        github.merge(pull)
    bot.say("/idyll open pieces/tides")
    bot.say("/idyll work --worker critic", on=thread(github))

    bot.push({"IDEAL.md": ideal(*criteria, "run: test -f notes/last", head="steward: advise")})
    bot.say("/idyll diverge 2 --worker scribe", on=task(github, "c3"))
    clone = Folder(bot.checkout("shell"))
    clone.git("config", "user.name", "Owner")
    clone.git("config", "user.email", "owner@example.com")
    branch = clone.json("work", "--for", "c3", "--worker", "scribe", today=str(github.now.date()))["branch"]
    clone.git("push", "-q", str(github.repository.path), f"{branch}:refs/heads/from-a-shell")
    github.merge(bot.pulls("idyll/work")[0])
    bot.run()

    github.comment(bot.status, "/idyll loop --for c3 --worker w --budget 2")
    bot.job(IDYLL_RESULTS=str(bot.directory))  # a publish job orders nothing


STORIES = {".": story_of_the_gate, "steward": story_of_the_steward, "work": story_of_work}
"""By the folder of the sample that each is saved in."""
