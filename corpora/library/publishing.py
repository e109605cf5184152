"""Publishes the texts that are ready as a new version."""

from collections.abc import Iterable

import numpy as np

from corpora.base.arrays import Array
from corpora.jobs.queue import Progress, published
from corpora.library.corrections import replacements
from corpora.library.replacing import hand_over, passed_over, successions
from corpora.library.versions import Contents, contents_of, enqueue_tidying, kept_text_ids, store_vocabulary
from corpora.models import Corpus, Job, Version
from corpora.store.chunks import Parts, among, chunk_parts
from corpora.store.packing import pack
from corpora.store.word_rules import word_rules


def publish_job(job: Job, progress: Progress) -> None:
    """It runs under the corpus's lease."""
    corpus = job.corpus
    # Unparsed chunks are listed first: one that is parsed in between then holds its text back.
    unparsed = chunk_parts(corpus.pk, parsed=False)
    replacing = successions(corpus.pk, _texts_of(unparsed.values()))
    contents, sentences, tokens = _ready_contents(corpus, unparsed, passed_over(replacing))
    if corpus.version_id is None and not tokens:
        return
    corrections = replacements(corpus)
    rules = {"language": corpus.language, "corrections": corrections}
    if Version.objects.filter(pk=corpus.version_id or 0, **rules).exclude(words="earlier").exists():
        current = contents_of(corpus.version_id or 0)
        if all(map(np.array_equal, vars(current).values(), vars(contents).values())):
            return
    version = Version.objects.create(
        corpus=corpus,
        texts=len(contents.text_ids),
        sentences=sentences,
        tokens=tokens,
        contents=pack(contents),
        words="joined",
        **rules,
    )
    lexicon = store_vocabulary(version, progress).tokens.lexicon
    if not (lexicon.joined.size or word_rules(version.language).morphemes):
        Version.objects.filter(pk=version.pk).update(words="plain")  # Then one version serves all grammars.
    Corpus.objects.filter(pk=corpus.pk).update(version=version)
    hand_over(replacing)
    corpus.refresh_from_db()
    published.send(Corpus, corpus=corpus)
    enqueue_tidying(corpus.pk)


def _texts_of(chunks: Iterable[Parts]) -> Array:
    return np.concatenate([np.zeros(0, np.int64), *(parts.text_ids for parts in chunks)])


def _ready_contents(corpus: Corpus, unparsed: dict[int, Parts], left_out: Array) -> tuple[Contents, int, int]:
    """A text joins once all its chunks are parsed or set aside."""
    set_aside = set(
        corpus.jobs.filter(kind="parse", state=Job.State.FAILED).values_list("subject", flat=True)
    )
    unfinished = _texts_of(parts for chunk_id, parts in unparsed.items() if chunk_id not in set_aside)
    if corpus.version_id is not None:
        unfinished = np.setdiff1d(unfinished, contents_of(corpus.version_id).text_ids)
    ready = np.setdiff1d(kept_text_ids(corpus.pk), np.append(unfinished, left_out))

    used: dict[int, Parts] = {}
    for chunk_id, parts in chunk_parts(corpus.pk, parsed=True).items():
        if (keep := among(parts.text_ids, ready)).any():
            used[chunk_id] = Parts(parts.text_ids[keep], parts.sentences[keep], parts.tokens[keep])
    text_ids = np.unique(_texts_of(used.values()))
    return (
        Contents(text_ids, np.array(list(used), np.int64)),
        sum(int(parts.sentences.sum()) for parts in used.values()),
        sum(int(parts.tokens.sum()) for parts in used.values()),
    )
