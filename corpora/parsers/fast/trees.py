"""Heads and relations, by Stanza's biaffine graph parser."""

import warnings
from collections import Counter
from itertools import groupby
from typing import Any

import numpy as np
import torch
from stanza.models.common.vocab import ROOT_ID, VOCAB_PREFIX_SIZE
from stanza.models.depparse.head_constraints import DEPREL_TO_GROUP, resolve_head_constraint_violations
from stanza.models.depparse.model import GraphParser
from torch import Tensor
from torch.nn import functional

from corpora.parsers.fast import words
from corpora.parsers.fast.decoding import Scores, best_trees
from corpora.parsers.fast.layers import HighwayLSTM, Integers, Linear, Steps, blocks, starts_of


def supports(model: Any) -> bool:
    return (
        type(model) is GraphParser
        and words.supports(model)
        and not (model.args.get("use_arc_embedding") or model.args.get("reversed"))
        and model.args.get("use_upos", True)
    )


class TreeParser:
    def __init__(self, processor: Any, dtype: torch.dtype) -> None:
        self._model = model = processor.trainer.model
        self._dtype = dtype
        self._vectors = words.WordVectors(processor, dtype, roots=True)
        self._lstm = HighwayLSTM(model.parserlstm, model.parserlstm_h_init, model.parserlstm_c_init, dtype)
        self._arcs = {
            name: _Biaffine(getattr(model, name), dtype)
            for name in ("unlabeled", "linearization", "distance")
            if hasattr(model, name)
        }
        self._labels = _Biaffine(model.deprel, dtype)
        self._relations = model.vocab["deprel"].unmap(range(VOCAB_PREFIX_SIZE, len(model.vocab["deprel"])))
        self._repairs = processor.config.get("resolve_head_constraints", True)

    def __call__(
        self, batch: words.Batch, lemmas: list[str], upos: list[str], xpos: list[str]
    ) -> tuple[list[int], list[str]]:
        """The columns HEAD and DEPREL."""
        lengths = batch.lengths + 1
        states = self._lstm(self._input(batch, lemmas, upos, xpos), Steps(lengths))
        scores, heads = self._attach(states, lengths)
        head_rows = heads + np.repeat(batch.roots, lengths)
        labels = np.zeros(len(heads), dtype=np.int64)
        labels[batch.word_rows] = self._labels.best(states, batch.word_rows, head_rows[batch.word_rows])
        for sentence in self._conflicts(batch, head_rows, labels) if self._repairs else ():
            start, end = batch.roots[sentence], batch.roots[sentence] + lengths[sentence]
            label_scores = self._labels.of_all_pairs(states[start:end]).log_softmax(dim=2).numpy()
            with warnings.catch_warnings(action="ignore"):  # It warns where a conflict remains.
                heads[start:end], labels[start + 1 : end] = resolve_head_constraint_violations(
                    scores[sentence], label_scores, heads[start:end], self._model.vocab["deprel"]
                )
        return heads[batch.word_rows].tolist(), [self._relations[n] for n in labels[batch.word_rows].tolist()]

    def _input(self, batch: words.Batch, lemmas: list[str], upos: list[str], xpos: list[str]) -> Tensor:
        model = self._model
        tags = self._embed(batch, upos, "upos")
        if model.args.get("use_xpos", True):
            tags += self._embed(batch, xpos, "xpos")
        parts = [
            *self._vectors.pretrained(batch),
            self._vectors.word(batch),
            self._embed(batch, lemmas, "lemma"),
        ]
        # In the place meant for the features, Stanza's parser is trained on the tags a second time.
        parts += [tags, tags] if model.args.get("use_ufeats", True) else [tags]
        parts += self._vectors.characters(batch)
        return torch.cat([part.to(self._dtype) for part in parts], dim=1)

    def _embed(self, batch: words.Batch, values: list[str], column: str) -> Tensor:
        numbers = {value: number for number, value in enumerate(dict.fromkeys(values), 1)}
        ids = torch.tensor(self._model.vocab[column].map(numbers))
        ids = torch.cat([torch.full_like(ids[:1], ROOT_ID), ids])
        table = getattr(self._model, f"{column}_emb")
        if ids.dim() == 1:
            vectors = table(ids)
        else:  # A positional tag has a table for each of its places.
            vectors = torch.stack([part(ids[:, place]) for place, part in enumerate(table)]).sum(dim=0)
        return vectors[batch.with_roots(torch.tensor([numbers[value] for value in values]), 0)]

    def _attach(self, states: Tensor, lengths: Integers) -> tuple[list[Scores], Integers]:
        """Each sentence's log-probabilities by dependent and head, and each row's head in the best tree."""
        factors = {name: arcs.factors(states) for name, arcs in self._arcs.items()}
        scores: list[Scores] = []
        heads = []
        start = 0
        # Neighbours of the same length are scored together, with no padding.
        for length, run in groupby(lengths.tolist()):
            rows = slice(start, start + length * len(list(run)))
            start = rows.stop
            pairs = {
                name: _pair_scores(left[rows], right[rows], length) for name, (left, right) in factors.items()
            }
            total = pairs["unlabeled"]
            offset = torch.arange(length) - torch.arange(length)[:, None]
            if "linearization" in pairs:
                total += functional.logsigmoid(pairs["linearization"] * offset.sign())
            if "distance" in pairs:
                total -= torch.log1p((offset.abs() - 1 - functional.softplus(pairs["distance"])) ** 2 / 2)
            total.diagonal(dim1=1, dim2=2).fill_(-torch.inf)
            probabilities = total.log_softmax(dim=2).numpy()
            scores.extend(probabilities)
            heads.append(best_trees(probabilities).ravel())
        return scores, np.concatenate(heads)

    def _conflicts(self, batch: words.Batch, head_rows: Integers, labels: Integers) -> list[int]:
        """The sentences in which a word got two subjects or two objects."""
        groups = [DEPREL_TO_GROUP.get(relation) for relation in self._relations]
        arcs = zip(head_rows[batch.word_rows].tolist(), labels[batch.word_rows].tolist(), strict=True)
        counts = Counter((head, groups[label]) for head, label in arcs if groups[label])
        rows = [head for (head, _), count in counts.items() if count > 1]
        return np.unique(np.searchsorted(batch.roots, rows, side="right") - 1).tolist()


def _pair_scores(dependents: Tensor, heads: Tensor, length: int) -> Tensor:
    dependents, heads = (rows.float().unflatten(0, (-1, length)) for rows in (dependents, heads))
    return torch.baddbmm(heads[:, None, :, -1], dependents, heads[:, :, :-1].transpose(1, 2))


class _Biaffine:
    """Scores of a dependent and a head. The head turns into a small linear layer for its dependents."""

    def __init__(self, scorer: Any, dtype: torch.dtype) -> None:
        self._dependent = Linear.of([scorer.W1], dtype, relu=True)
        self._head = Linear.of([scorer.W2], dtype, relu=True)
        form = scorer.scorer.W_bilin
        self._outputs = form.output_size
        weight = form.weight.permute(2, 0, 1).clone()  # By output, dependent's unit and head's unit.
        weight[:, -1, -1] += form.bias
        weight = weight.flatten(0, 1)
        self._layers = Linear(weight[:, :-1], weight[:, -1], dtype)

    def factors(self, states: Tensor) -> tuple[Tensor, Tensor]:
        return self._dependent(states), self._layers(self._head(states))

    def of_all_pairs(self, states: Tensor) -> Tensor:
        """One sentence's scores by dependent, head and output."""
        dependents, layers = self.factors(states)
        scores = _with_one(dependents) @ layers.float().view(len(states) * self._outputs, -1).T
        return scores.view(len(states), len(states), -1)

    def best(self, states: Tensor, dependent_rows: Integers, head_rows: Integers) -> Integers:
        """The best output for each given arc. Most words head nothing, and get no layer."""
        dependents = _with_one(self._dependent(states))
        distinct, counts = np.unique(head_rows, return_counts=True)
        arcs, firsts = np.argsort(head_rows, kind="stable"), starts_of(counts)
        best = np.empty(len(head_rows), dtype=np.int64)
        by_count = np.argsort(counts, kind="stable")
        for block in blocks(len(distinct)):
            chosen = by_count[block]
            # A head with fewer dependents than the others in its block repeats its last one.
            places = np.minimum(np.arange(counts[chosen].max()), counts[chosen, None] - 1)
            group = arcs[firsts[chosen, None] + places]
            layers = self._layers(self._head(states[distinct[chosen]])).view(len(chosen), self._outputs, -1)
            vectors = dependents[dependent_rows[group]]
            for part in range(0, len(chosen), 16):  # Few enough for their float32 copies to stay in cache.
                rows = slice(part, part + 16)
                scores = torch.bmm(vectors[rows], layers[rows].float().transpose(1, 2))
                best[group[rows]] = scores.numpy().argmax(axis=2)
        return best


def _with_one(rows: Tensor) -> Tensor:
    return functional.pad(rows.float(), (0, 1), value=1)
