"""Making combinations, and choosing their parts."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, count

from django.contrib.auth.models import User
from django.db import transaction

from corpora.base import limits
from corpora.base.errors import UserError
from corpora.base.schemes import SCHEMES
from corpora.jobs.leases import seize
from corpora.jobs.queue import corpus_lease, enqueue_publishing
from corpora.library.access import named, role_of
from corpora.library.catalogue import create_corpus, existing_corpus
from corpora.library.parts import PART_FIELD, check_combined, combinations_of, parts_of
from corpora.library.revisions import Parts, check_revision, take_turn
from corpora.library.signals import part_left, texts_removed
from corpora.library.versions import enqueue_tidying
from corpora.models import Corpus, CorpusPart, MetadataField
from corpora.parsers import ParserChoice, languages
from corpora.store import cache


def misfit(part: Corpus, whole: Corpus) -> str:
    """Why the two cannot be counted together, if they cannot."""
    if part.language != whole.language:
        own, other = (languages().get(each.language, each.language) for each in (part, whole))
        return f"“{part.title}” is in {own}, but “{whole.title}” is in {other}."
    if part.scheme and whole.scheme not in (part.scheme, *part.rival_schemes.split()):
        own, other = (SCHEMES[each.scheme].name for each in (part, whole))
        return f"“{part.title}” has {own}, but “{whole.title}” has {other}."
    return ""


def _found(names: Sequence[str], user: User | None) -> list[Corpus]:
    """None stands for a command, which may read all."""
    found: dict[int, Corpus] = {}
    for name in names:
        corpus = named(name) if user else existing_corpus(name)
        if corpus is None or (user and not role_of(user, corpus)):
            raise UserError(f"There is no corpus “{name[:200]}”, or it is private. Choose another.")
        if corpus.combined:
            raise UserError(f"“{corpus.title}” is a combination itself. Choose its parts instead.")
        found[corpus.pk] = corpus
    if len(found) > limits.COMBINED_CORPORA:
        raise UserError(f"A combination can have {limits.COMBINED_CORPORA} parts. Choose fewer.")
    return list(found.values())


def _check_new(parts: list[Corpus], whole: Corpus) -> None:
    for part in parts:
        if not part.version_id:
            raise UserError(f"“{part.title}” has no finished texts yet. Wait until they are ready.")
        if cause := misfit(part, whole):
            raise UserError(f"{cause} Only corpora of one language and one label scheme can be combined.")


@transaction.atomic
def combine(title: str, names: Sequence[str], owner: User | None, *, public: bool = False) -> Corpus:
    if len(parts := _found(names, owner)) < 2:
        raise UserError("A combination needs two corpora or more. Choose them.")
    # One that is too short to tell its scheme follows the others.
    leader = min(parts, key=lambda each: (not each.version_id, bool(each.rival_schemes)))
    _check_new([leader, *parts], leader)
    choice = ParserChoice(leader.parser, leader.language, leader.model)
    corpus = create_corpus(title, choice, owner, public=public)
    corpus.combined, corpus.scheme = True, leader.scheme
    corpus.reader_lines, corpus.visitor_budget = None, False  # Those of its parts hold.
    corpus.save()
    _join(corpus, parts)
    return corpus


def revision_parts(corpus: Corpus) -> Parts:
    """They name no part, since the owner may have lost the right to read one."""
    return {"the choice of parts": [each.corpus_id for each in parts_of(corpus)]}


@transaction.atomic
def set_parts(corpus: Corpus, names: Sequence[str], user: User | None, revision: str | None = None) -> None:
    check_combined(corpus)
    wanted, present = _found(names, user), [each.corpus for each in parts_of(take_turn(corpus))]
    staying, new = [each for each in present if each in wanted], [e for e in wanted if e not in present]
    after = {"the choice of parts": [each.pk for each in (*staying, *new)]}
    check_revision(revision, "this combination", revision_parts(corpus), after)
    _check_new(new, corpus)
    for part in present:
        if part not in wanted:
            take_out(corpus, part)
    _join(corpus, new)


def _join(corpus: Corpus, parts: list[Corpus]) -> None:
    # A version that is being published either waits and then sees this combination, or is seen by it.
    for part in sorted(parts, key=lambda each: each.pk):
        take_turn(part)
    taken = {each.name.casefold() for each in parts_of(corpus)}
    for part in parts:
        names = chain([part.title, part.name], (f"{part.name} {number}" for number in count(2)))
        taken.add((name := next(each for each in names if each.casefold() not in taken)).casefold())
        corpus.parts.create(corpus=part, name=name)
    gather_fields(corpus)
    enqueue_publishing(corpus.pk)


def take_out(corpus: Corpus, part: Corpus) -> None:
    """All that was counted with the part goes at once, since those who may not read it get in from now on."""
    seize({corpus_lease(corpus.pk), *corpus.jobs.values_list("lease", flat=True)})
    take_turn(corpus).parts.filter(corpus=part).delete()
    texts = list(part.texts.values_list("pk", "first_self", "name"))
    ids = {number for pk, first, _ in texts for number in (pk, first or pk)}
    texts_removed.send(Corpus, corpus=corpus, ids=ids, names={name for *_, name in texts})
    part_left.send(Corpus, corpus=corpus)
    for key in corpus.versions.values_list("key", flat=True):
        transaction.on_commit(partial(cache.drop, key))
    corpus.versions.all().delete()
    gather_fields(corpus)
    enqueue_publishing(corpus.pk)
    for each in (part, *(other.corpus for other in parts_of(corpus))):
        enqueue_tidying(each.pk)


def gather_fields(corpus: Corpus) -> None:
    """Each field gets the spelling of the first part that has it, and the type of the first that has one."""
    fields = {PART_FIELD: MetadataField(corpus=corpus, name=PART_FIELD)}
    for part in parts_of(corpus):
        respelled, own = {}, list(part.corpus.metadata_fields.order_by("name"))
        taken = {each.name.casefold() for each in own}
        for field in own:
            name = field.name
            if name.casefold() == PART_FIELD:
                name = next(free for n in count(2) if (free := f"{PART_FIELD} {n}") not in taken)
            shared = fields.setdefault(name.casefold(), MetadataField(corpus=corpus, name=name))
            if shared.kind == "text":
                shared.kind, shared.reading = field.kind, field.reading
            for reading, meant in field.doubts.items():
                shared.doubts.setdefault(reading, {}).update(meant)
            if shared.name != field.name:
                respelled[field.name] = shared.name
        CorpusPart.objects.filter(pk=part.pk).exclude(respelled=respelled).update(respelled=respelled)
    corpus.metadata_fields.all().delete()
    MetadataField.objects.bulk_create(fields.values())


def follow_part(corpus: Corpus) -> None:
    for each in combinations_of(corpus.pk):
        enqueue_publishing(each.pk)


def follow_removal(corpus: Corpus, ids: set[int], names: set[str]) -> None:
    for each in combinations_of(corpus.pk):
        texts_removed.send(Corpus, corpus=each, ids=ids, names=names)
