"""Parses one raw chunk."""

import re

import numpy as np
import orjson
from django.conf import settings
from django.utils import timezone

from corpora.base import sql
from corpora.base.errors import UserError
from corpora.intake.admission import judge, judging, parser_refusal, parser_scheme
from corpora.intake.chunking import Passage
from corpora.intake.uploads import parser_of
from corpora.jobs.queue import Progress
from corpora.models import Chunk, Job, Text
from corpora.parallel.by_ids import with_parallel_id
from corpora.parsers import Parser, ensure_model, load_parser
from corpora.store.annotation import Annotation
from corpora.store.chunks import Piece, decode_pieces, store_annotation


def parse_job(job: Job, progress: Progress) -> None:
    chunks = Chunk.objects.filter(pk=job.subject, annotation=None)
    chunk = chunks.select_related("upload__corpus").defer("raw").first()
    if chunk is None:
        return
    passages = orjson.loads(sql.execute("SELECT raw FROM corpora_chunk WHERE id = %s", [chunk.pk])[0][0])
    texts = Text.objects.filter(pk__in={text_id for text_id, _ in passages}, removed=False)
    kept = set(texts.values_list("pk", flat=True))
    passages = [(text_id, passage) for text_id, passage in passages if text_id in kept]
    if not passages:
        chunks.delete()
        return

    choice = parser_of(chunk.upload)
    ensure_model(choice, settings.MODELS_DIR)
    parser = load_parser(choice, settings.MODELS_DIR)
    started = timezone.now()
    parsed = _parse(parser, [passage for _, passage in passages])
    pieces = [Piece(text_id, conllu.encode()) for (text_id, _), conllu in zip(passages, parsed, strict=True)]
    annotation, headings, problems = decode_pieces(pieces)
    if problems:
        raise RuntimeError(f"The parser's output is faulty: {problems[0][1].message}")
    if len(annotation) and (chunk.upload.corpus.rival_schemes or not parser_scheme(choice)):
        _check_scheme(job.corpus_id, annotation)
    bounds = [*(sentence for _, sentence, _, _ in headings), len(annotation.sentence_lengths)]
    store_annotation(chunk.pk, annotation, np.repeat([owner for owner, *_ in headings], np.diff(bounds)))
    Chunk.objects.filter(pk=chunk.pk).update(parse_started=started, parse_ended=timezone.now())


def _parse(parser: Parser, passages: list[Passage]) -> list[str]:
    """A chunk holds paragraphs or ready tokens, never both."""
    if segments := [
        {"text": each} if isinstance(each, str) else each for each in passages if not isinstance(each, list)
    ]:
        parsed = zip(parser.parse([segment["text"] for segment in segments]), segments, strict=True)
        marked = (with_parallel_id(conllu, each["id"]) if "id" in each else conllu for conllu, each in parsed)
        return [conllu and f"# newpar\n{conllu}" for conllu in marked]
    sentences = [passage for passage in passages if isinstance(passage, list)]
    trees = parser.parse_tokens([[form for form, _ in words] for words in sentences])
    return [_with_spacing(conllu, words) for conllu, words in zip(trees, sentences, strict=True)]


def _with_spacing(conllu: str, words: list[tuple[str, bool]]) -> str:
    misc = ("_" if spaced else "SpaceAfter=No" for _, spaced in words)
    return re.sub(r"(?m)^(\d+\t.*\t).*$", lambda line: line[1] + next(misc), conllu)


def _check_scheme(corpus_id: int, annotation: Annotation) -> None:
    labels, counts = np.unique(annotation.deprel.codes, return_counts=True)
    tally = np.stack([np.zeros_like(counts), labels, counts])
    with judging(corpus_id) as corpus:
        foreign, scheme = judge(corpus, [(tally, annotation.deprel.values.to_pylist())], 1)
        if foreign.any():
            raise UserError(
                f"Parsing stopped: {parser_refusal(corpus, scheme)} Discard the unfinished texts first."
            )
