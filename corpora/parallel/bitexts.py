"""A text beside its translation, for editors who may work on both corpora."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from django.db import transaction
from django.db.models import Q

from corpora.base.arrays import Array, spans
from corpora.base.errors import UserError
from corpora.library.revisions import Parts, check_revision
from corpora.models import Corpus
from corpora.parallel.links import LINK, SIDES, WEAK, alignments_of, not_linked, renew, with_mends
from corpora.parallel.mending import mends_of, new_mend
from corpora.parallel.models import Alignment, TextPair
from corpora.parallel.sides import PlacedText, Side, Texts, made_for

_NOT_ALIGNED = "These texts are not aligned now: one has changed or gone. Go back to the list of texts."


@dataclass(frozen=True)
class Row:
    """A link, or a sentence without one."""

    number: int
    sides: list[list[tuple[int, str]]]  # each sentence with its place in its text
    confidence: float
    is_mended: bool

    @property
    def is_weak(self) -> bool:
        return all(self.sides) and self.confidence < WEAK


@dataclass(frozen=True)
class Bitext:
    """Its sides are in the stored order, with the older corpus first."""

    pair: TextPair
    sides: tuple[Side, Side]
    texts: Texts

    @cached_property
    def links(self) -> Array:
        return with_mends(np.frombuffer(self.pair.links, LINK), self.pair.mends)

    @cached_property
    def evidence(self) -> Array:
        links = self.links[self.links["confidence"] >= WEAK]
        return links[np.argsort(links["start"])]

    @property
    def linked_share(self) -> float:
        """Of the sentences of the shorter text: the longer may have other partners too."""
        return max(
            float((self.evidence[end] - self.evidence[start]).sum() / text.size)
            for text, (start, end) in zip(self.texts, SIDES, strict=True)
        )

    @cached_property
    def rows(self) -> Array:
        """The links, and each sentence that has none, in reading order."""
        rows = self.links
        for text, (start, end) in zip(self.texts, SIDES, strict=True):
            taken = spans(rows[start], rows[end] - rows[start])
            single = np.zeros(len(places := np.setdiff1d(self._extent(text, taken), taken)), LINK)
            single[start], single[end] = places, places + 1
            rows = np.append(rows, single)
        # A sentence of the translation alone follows the link before it.
        rows = rows[np.argsort(rows["other_start"], kind="stable")]
        is_alone = rows["start"] == rows["end"]
        is_link = ~is_alone & (rows["other_start"] < rows["other_end"])
        before = np.maximum.accumulate(np.where(is_link, np.arange(len(rows)), -1))
        order = np.where(is_alone, np.append(rows["start"], -1)[before], rows["start"])
        return rows[np.argsort(order, kind="stable")]

    def _extent(self, text: PlacedText, taken: Array) -> Array:
        """Where ids link one text to several, each pair shows its own stretch of it."""
        others = TextPair.objects.filter(alignment_id=self.pair.alignment_id).exclude(pk=self.pair.pk)
        is_shared = others.filter(Q(text=text.first_self) | Q(other_text=text.first_self)).exists()
        return np.arange(taken.min(), taken.max()) if is_shared and len(taken) else np.arange(text.size)

    def sentences(self, links: Array) -> Iterator[list[list[tuple[int, str]]]]:
        """For each link, the sentences on each side with their places."""
        streams = []
        for side, text, (start, end) in zip(self.sides, self.texts, SIDES, strict=True):
            places = spans(links[start], links[end] - links[start])
            streams.append(zip(places.tolist(), side.sentences(text, places), strict=True))
        for start, end, other_start, other_end, _ in links.tolist():
            yield [list(islice(streams[0], end - start)), list(islice(streams[1], other_end - other_start))]

    def shown(self, numbers: range) -> list[Row]:
        rows, mends = self.rows[numbers.start : numbers.stop], mends_of(self.pair)
        return [
            Row(number, sides, row[-1], any(mend.meets(row) for mend in mends))
            for number, row, sides in zip(numbers, rows.tolist(), self.sentences(rows), strict=False)
        ]

    def weak_rows(self) -> Array:
        """The numbers of those that no editor has looked at."""
        return np.flatnonzero((self.rows["confidence"] > 0) & (self.rows["confidence"] < WEAK))

    def parts(self, numbers: range) -> Parts:
        """For the revision of some rows."""
        return {
            "the text": self.pair.made_for,
            "a link on this page": self.rows[numbers.start : numbers.stop].tolist(),
        }


class LinkedCorpora:
    """`corpus` and `other` as an editor has named them."""

    def __init__(self, corpus: Corpus, other: Corpus) -> None:
        alignment = alignments_of(corpus).filter(Q(corpus=other) | Q(other=other)).first()
        if alignment is None or corpus == other:
            raise not_linked(corpus, other)
        self.corpus, self.other, self.alignment = corpus, other, alignment
        self.step = 1 if corpus.pk < other.pk else -1  # A slice with it turns the stored order into theirs.

    @cached_property
    def sides(self) -> tuple[Side, Side]:
        older, newer = (self.corpus, self.other)[:: self.step]
        return Side(older), Side(newer)

    def bitexts(self) -> list[Bitext]:
        """Those whose links hold for the texts as they are now, in the order of `corpus`."""
        pairs = self.alignment.pairs.order_by(["text", "other_text"][:: self.step][0], "pk")
        found = (self._bitext(pair, [side.texts for side in self.sides]) for pair in pairs)
        return [bitext for bitext in found if bitext]

    def bitext(self, pair_id: int) -> Bitext:
        if pair := self.alignment.pairs.filter(pk=pair_id).first():
            placed = [side.placed(pk__in=pair.made_for[::2]) for side in self.sides]
            if bitext := self._bitext(pair, placed):
                return bitext
        raise UserError(_NOT_ALIGNED)

    def _bitext(self, pair: TextPair, placed: list[dict[int, PlacedText]]) -> Bitext | None:
        text, other = placed[0].get(pair.made_for[0]), placed[1].get(pair.made_for[2])
        holds = text and other and made_for((text, other)) == pair.made_for
        return Bitext(pair, self.sides, (text, other)) if text and other and holds else None

    def unpaired(self, bitexts: Sequence[Bitext]) -> list[list[str]]:
        """For `corpus` and `other`, the names of the texts that are in none of these."""
        paired = {text for bitext in bitexts for text in bitext.texts}
        return [
            [text.name for text in side.texts.values() if text not in paired]
            for side in self.sides[:: self.step]
        ]

    @transaction.atomic
    def mend(
        self, pair_id: int, chosen: Sequence[Sequence[int]], shown: range, revision: str, *, linked: bool
    ) -> None:
        """`chosen` are places in the text of `corpus`, and in that of `other`."""
        bitext = self._locked(pair_id, shown, revision)
        mend = new_mend(self.sides, bitext.texts, chosen[:: self.step], linked=linked)
        earlier = [each for each in mends_of(bitext.pair) if each.meets(mend[:4])]
        if earlier[-1:] != [mend]:  # Made twice, it would have to be undone twice.
            bitext.pair.mends.append(mend)
            bitext.pair.save(update_fields=["mends"])

    @transaction.atomic
    def undo(self, pair_id: int, row: int, shown: range, revision: str) -> None:
        """Takes back the latest mend of this row."""
        bitext = self._locked(pair_id, shown, revision)
        places = bitext.rows[row].tolist() if row < len(bitext.rows) else (0,) * 4
        if own := [at for at, mend in enumerate(mends_of(bitext.pair)) if mend.meets(places)]:
            del bitext.pair.mends[own[-1]]
            bitext.pair.save(update_fields=["mends"])

    def _locked(self, pair_id: int, shown: range, revision: str) -> Bitext:
        renew(Alignment.objects.filter(pk=self.alignment.pk))  # That also makes other changes wait.
        bitext = self.bitext(pair_id)
        check_revision(revision, "this alignment", bitext.parts(shown))
        return bitext
