"""Going through all of a corpus's entries in the language's order, with a few in memory at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from django.db.models import Count

from collocations.entries.entry import Entry, entries, entry_of
from collocations.entries.models import (
    Candidate,
    Draft,
    Example,
    Headword,
    Judgement,
    Remarks,
    Sense,
    TermJudgement,
)
from corpora.base.collation import sort_key
from corpora.library.corrections import Corrected, Word, corrected
from corpora.models import Corpus

COLLOCATIONS_AT_ONCE = 2000
# A draft holds some dozens of collocations.
_WEIGHTS = {Headword: 1, Sense: 1, Remarks: 1, Candidate: 1, Draft: 50}


def in_order(corpus: Corpus, headwords: Iterable[Word]) -> list[Word]:
    key = sort_key(corpus.language)
    return sorted(headwords, key=lambda headword: (key(headword[0]), headword))


def batches(corpus: Corpus, sizes: Mapping[Word, int]) -> Iterator[list[Word]]:
    """The headwords in order, in runs that can be read at once."""
    batch, size = [], 0
    for headword in in_order(corpus, sizes):
        batch.append(headword)
        if (size := size + sizes[headword]) >= COLLOCATIONS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def entry_sizes(corpus: Corpus, correct: Corrected) -> Counter[Word]:
    """For each word that is listed or worked on, about how many collocations are stored."""
    sizes: Counter[Word] = Counter()
    for model, weight in _WEIGHTS.items():
        rows = model._default_manager.filter(corpus=corpus).values_list("word", "pos")
        for word, pos, count in rows.annotate(Count("pk")):
            sizes[correct((word, pos))] += weight * count
    return sizes


def stored_entries(corpus: Corpus, *, drafts: bool) -> Iterator[Entry]:
    """Also those of which everything is left out."""
    correct = corrected(corpus)
    for batch in batches(corpus, entry_sizes(corpus, correct)):
        found = entries(corpus, batch, correct, drafts=drafts)
        yield from (found[headword].in_print for headword in batch if headword in found)


def all_entries(corpus: Corpus, *, drafts: bool = True) -> Iterator[Entry]:
    """Those that are listed or have anything to print, with their homograph numbers."""
    listed = set(map(corrected(corpus), Headword.objects.filter(corpus=corpus).values_list("word", "pos")))
    stored = stored_entries(corpus, drafts=drafts)
    printed = (
        entry
        for entry in stored
        if any((entry.senses, entry.labels, entry.note, entry.see, entry.translations))
        or (entry.word, entry.pos) in listed
    )
    for _, run in groupby(printed, lambda entry: entry.word):
        yield from numbered(list(run))


def numbered(alike: list[Entry]) -> list[Entry]:
    """Gives the entries of one spelling their homograph numbers."""
    for entry in alike:
        homographs = [each.pos for each in alike if each.headword == entry.headword]
        entry.homograph = homographs.index(entry.pos) + 1 if homographs[1:] else None
    return alike


def sample_entry(corpus: Corpus) -> Entry | None:
    """The one that was judged last, or else drafted last."""
    for model in (Candidate, Draft):
        if headword := model.objects.filter(corpus=corpus).order_by("-pk").values_list("word", "pos").first():
            return entry_of(corpus, headword).in_print
    return None


def holdings(corpus: Corpus) -> Counter[str]:
    """How much there is of each kind of work."""
    counts = {
        "judgement": Judgement.objects.filter(candidate__corpus=corpus).count(),
        "example": Example.objects.filter(candidate__corpus=corpus).count(),
    }
    counts["judged term"] = TermJudgement.objects.filter(corpus=corpus).values("term").distinct().count()
    counts["listed headword"] = Headword.objects.filter(corpus=corpus).count()
    counts["sense"] = Sense.objects.filter(corpus=corpus, drafted=False).count()
    counts["edited wording"] = Candidate.objects.filter(corpus=corpus).exclude(wording="").count()
    counts["remark"] = Remarks.objects.filter(corpus=corpus).count()
    counts["draft"] = Draft.objects.filter(corpus=corpus).count()
    return +Counter(counts)
