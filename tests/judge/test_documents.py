"""PDF, Word and email files as evidence."""

import pytest

from bot.core.documents import text_of
from bot.core.errors import IdyllError
from bot.core.snapshot import Blob, Snapshot
from bot.core.text import digest
from bot.locks.pins import content
from bot.verify.judge.evidence import Evidence
from tests.documents import docx, eml, paragraph, pdf
from tests.fakes.model import verdict
from tests.folder import ideal

OFFER = "We are glad to offer you the post."
TRACKED = "<w:p><w:del><w:r><w:delText>No.</w:delText></w:r></w:del><w:ins><w:r><w:t>Yes.</w:t></w:r></w:ins></w:p>"
TABLE = f"<w:tbl><w:tr><w:tc>{paragraph('Pay')}</w:tc><w:tc>{paragraph('5')}</w:tc></w:tr></w:tbl>"
HEADERS = "From: office@example.com\nSubject: Über Ihre Bewerbung\n[An attachment that isn't shown: terms.pdf]\n\n"


def snapshot_of(path, data):
    return Snapshot({path: Blob.of(data)})


def judged(goal, path, data):
    goal.commit({"IDEAL.md": ideal(f"from: {path}"), path: data})
    [criterion] = goal.json("verify")["idylls"][0]["criteria"]
    return criterion


@pytest.mark.parametrize(
    ("path", "data", "place"),
    [
        ("offer.pdf", pdf("Dear reader,", OFFER), "offer.pdf (page 2)"),
        ("offer.docx", docx(paragraph("Dear reader,"), paragraph(OFFER)), "offer.docx (paragraph 2)"),
        ("offer.eml", eml(OFFER), "offer.eml (line 5 of the message)"),
    ],
    ids=["pdf", "docx", "eml"],
)
def test_a_document_is_judged_and_its_quotes_are_checked(goal, model, path, data, place):
    quotes = [{"path": path, "quote": quote} for quote in (OFFER, "The salary is doubled at once.")]
    model.always(verdict(evidence=quotes))
    criterion = judged(goal, path, data)
    assert OFFER in model.requests[0].files[path]
    assert criterion["verdict"] == "satisfied"
    assert [cited["quote"] for cited in criterion["evidence"]] == [OFFER]
    assert place == f"{path} ({criterion['evidence'][0]['part']})"
    assert place in goal.idyll("why", "c1").out


def test_a_scan_is_said_to_be_unread_and_costs_no_call(goal, model):
    criterion = judged(goal, "scan.pdf", pdf(""))
    assert criterion["verdict"] == "not_verifiable"
    assert "The judge couldn't read `scan.pdf`. This PDF has no text." in criterion["explanation"]
    assert not model.requests


def test_a_dispute_over_a_document_is_replayed_from_its_text(goal, model):
    model.always(verdict())
    judged(goal, "offer.pdf", pdf(OFFER))
    goal.idyll("dispute", "c1", "not_satisfied", "it is unsigned")
    goal.commit({"offer.pdf": pdf("Withdrawn.")})
    model.requests.clear()
    goal.idyll("calibrate")
    assert OFFER in model.requests[0].files["offer.pdf"]


@pytest.mark.parametrize(
    ("path", "data", "text"),
    [
        ("a.pdf", pdf("One", ""), "One\n\f\n[This page has no text that can be read.]"),
        ("a.docx", docx(paragraph("Terms", "Heading1"), TRACKED, TABLE), "# Terms\nYes.\nPay | 5"),
        ("a.eml", eml("<style>p {}</style><p>So <b>gl</b>ad\n&amp; free</p>Bye", "html"), HEADERS + "So glad & free\nBye"),
        ("a.eml", "Subject: a\r\n\r\nGrüße\r\n".encode(), "Subject: a\n\nGrüße\n"),
    ],
    ids=["a scanned page", "word", "html", "no charset"],
)  # fmt: skip
def test_the_text_is_what_a_reader_sees(path, data, text):
    assert text_of(snapshot_of(path, data), path) == text


@pytest.mark.parametrize(
    ("path", "data", "cause"),
    [
        ("a.pdf", pdf(OFFER, password="x"), "has a password"),
        ("a.pdf", pdf(OFFER)[:200], "damaged"),
        ("a.docx", docx(paragraph("&a;"), prolog='<!DOCTYPE a [<!ENTITY a "b">]>'), "entities"),
        ("a.docx", docx(" " * 21 * 2**20), "over the limit of 20 MB"),
    ],
    ids=["password", "cut short", "entities", "too large"],
)
def test_a_document_that_cannot_be_read_says_why(path, data, cause):
    with pytest.raises(IdyllError, match=cause):
        text_of(snapshot_of(path, data), path)


def test_locks_and_answers_still_rest_on_a_documents_bytes():
    snapshot = snapshot_of("a.pdf", pdf(OFFER) + b"\r\n")
    blob = snapshot.files["a.pdf"]
    assert content(snapshot, "a.pdf") == (True, blob.digest)
    assert Evidence(snapshot, {"a.pdf": ()}).digest == digest(("a.pdf", blob.digest))
