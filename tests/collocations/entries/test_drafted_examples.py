import csv
import io

from collocations.entries.decisions import verdicts
from tests.support.corpus import run_jobs


def test_a_removed_example_stays_out_of_every_later_draft(corpus, ann, ben, editor):
    def draft():
        editor.call("post", "drafting", per_column=2)
        run_jobs()

    editor.call("post", "headwords", text="decision")
    draft()
    kept, unchecked, contested, *_ = before = ann.collocations()

    def sentence(each):
        return {name: each["examples"][0][name] for name in ("text", "marks", "headword_mark", "source")}

    example = ann.call("post", "examples", **kept["key"], **sentence(kept))["example"]
    ann.call("delete", f"examples/{example['id']}", was=example["text"])
    assert "drafts/examples/removal" in ann.page("entries/entry", word="decision")
    for _ in range(2):
        ann.call("post", "drafts/examples/removal", **unchecked["key"], **sentence(unchecked))
    ann.call("post", "drafts/examples/removal", 404, **unchecked["key"], text="Never drafted.")
    assert len(verdicts(corpus)) == 1
    ben.call("post", "examples", **contested["key"], **sentence(contested))
    refusal = ann.call("post", "drafts/examples/removal", 409, **contested["key"], **sentence(contested))
    assert refusal["detail"] == "ben (just now) has kept this example."

    for _ in range(2):
        rows = list(csv.DictReader(io.StringIO(ann.page("entries/export", word="decision", format="csv"))))
        assert len(rows) == len(before)
        assert {row["wording"] for row in rows if not row["example"]} == {
            kept["wording"],
            unchecked["wording"],
        }
        draft()
    again = ann.call("post", "examples", **unchecked["key"], **sentence(unchecked))["example"]
    assert [again] in [each["examples"] for each in ann.collocations()]


def test_one_entry_is_drafted_at_once_and_replaces_only_its_own_draft(corpus, ann):
    for word in ("answer", "decision", "decision"):
        ann.call("post", "drafts", word=word, pos="NOUN")
    assert sorted(corpus.drafts.values_list("word", flat=True)) == ["answer", "decision"]
    assert "make" in [each["collocate"] for each in ann.collocations() if each["unchecked"]]
    for word, pos in [("the", "DET"), ("unicorn", "NOUN")]:
        assert "too little evidence" in ann.call("post", "drafts", 400, word=word, pos=pos)["detail"]


def test_a_sentence_that_someone_has_chosen_is_not_drafted_for_another_collocation(corpus, ann):
    ann.call("post", "drafts", word="decision", pos="NOUN")
    first, second, *_ = ann.collocations()
    sentence = {name: second["examples"][0][name] for name in ("text", "marks", "headword_mark", "source")}
    ann.call("post", "examples", **first["key"], **sentence)
    shown = [(each["wording"], quote["text"]) for each in ann.collocations() for quote in each["examples"]]
    assert [wording for wording, text in shown if text == sentence["text"]] == [first["wording"]]
