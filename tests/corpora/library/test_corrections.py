import numpy as np
import pytest

from collocations.entries.decisions import verdicts
from collocations.entries.models import Candidate, Judgement
from collocations.queries.options import SketchOptions
from collocations.queries.sketch.sketch import word_sketch
from collocations.queries.sources import Source
from collocations.queries.words.lookup import UnknownWord
from corpora.base.errors import UserError
from corpora.library import versions
from corpora.library.corrections import correct_word, undo_correction
from corpora.library.export import export_conllu
from corpora.store import cache
from corpora.store.packing import flatten
from tests.support.corpus import add_files, conllu, run_jobs

pytestmark = pytest.mark.usefixtures("unprepared")


def adjectives(corpus, word):
    run_jobs()
    corpus.refresh_from_db()
    sketch = word_sketch(Source.open(corpus, "default"), SketchOptions(word=word, type="adj-n"))
    return sketch.word, {item.word: item.cofreq for column in sketch.columns for item in column.items}


def test_merged_lemmas_count_together_until_it_is_undone(corpus, owner):
    original = b"".join(export_conllu(corpus))
    assert adjectives(corpus, "data") == ("datum", {"raw": 2})
    made = correct_word(corpus, owner, "Datum", "", "data")
    assert adjectives(corpus, "data") == ("data", {"raw": 3})
    with pytest.raises(UnknownWord):
        adjectives(corpus, "datum")
    assert b"".join(export_conllu(corpus)) == original

    add_files(corpus, {"more.conllu": conllu("raw/ADJ/2/amod Data:Datum/NOUN/0/root")})
    assert adjectives(corpus, "data") == ("data", {"raw": 4})
    undo_correction(corpus, made.id)
    assert adjectives(corpus, "datum") == ("datum", {"raw": 3})


def test_a_changed_tag_changes_what_the_rules_match(corpus, as_owner):
    assert "acid" not in adjectives(corpus, "rain")[1]
    as_owner.post(f"/corpora/{corpus.name}/corrections/change", {"word": "acid", "to_pos": "ADJ"})
    assert adjectives(corpus, "rain")[1]["acid"] == 1


def test_corrections_chain_and_never_circle(corpus, owner):
    correct_word(corpus, owner, "datum", "", "data")
    middle = correct_word(corpus, owner, "data", "", "Info")
    refused = {
        "circle": ("info", "", "datum"),
        "already": ("datum", "", "rain"),
        "nothing": ("rain", "", "RAIN"),
    }
    for cause, words in (refused | {"occurs as NOUN": ("rain", "VERB", "x")}).items():
        with pytest.raises(UserError, match=cause):
            correct_word(corpus, owner, *words)
    assert adjectives(corpus, "info") == ("Info", {"raw": 3})
    undo_correction(corpus, middle.id)
    assert adjectives(corpus, "data") == ("data", {"raw": 3})


def test_a_version_gives_the_same_index_whatever_is_corrected_later(corpus, owner):
    made = correct_word(corpus, owner, "datum", "", "data")
    adjectives(corpus, "data")
    before = flatten(versions.token_index(corpus.version.key))
    undo_correction(corpus, made.id)
    cache.drop(corpus.version.key)
    after = flatten(versions.token_index(corpus.version.key))
    assert after["tokens.entry"] is not before["tokens.entry"]
    assert all(np.array_equal(before[name], after[name]) for name in before)


def test_decisions_follow_a_correction_and_its_undoing(corpus, owner, as_owner):
    api = f"/api/v1/corpora/{corpus.name}"
    names = {"word": "datum", "pos": "NOUN", "type": "adj-n", "role": "base", "collocate": "raw"}
    candidate = Candidate.objects.create(corpus=corpus, collocate_pos="ADJ", rank=0, **names)
    Judgement.objects.create(candidate=candidate, user=owner, verdict="accept")
    made = as_owner.post(
        f"{api}/corrections", {"word": "datum", "to_word": "data"}, "application/json"
    ).json()
    assert as_owner.get(f"{api}/corrections").json() == [made]
    assert [key.word for key in verdicts(corpus)] == ["data"]
    as_owner.delete(f"{api}/corrections/{made['id']}")
    assert [key.word for key in verdicts(corpus)] == ["datum"]
