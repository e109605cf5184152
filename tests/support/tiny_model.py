"""A real Stanza model for English, trained in seconds on the sentences below.

It knows TEXT by heart and little else. There, "decision" is the object of make (6 times), reach (3)
and regret (1), and its adjectives are final (4), difficult (3), quick (2) and wise (1).
"""

import hashlib
import json
import logging
import os
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

# Each word is form/head/relation. A tilde glues a word to the one before it.
_TREES = """
The/2/det committee/3/nsubj made/0/root a/6/det final/6/amod decision/3/obj ~./3/punct
She/2/nsubj made/0/root a/5/det difficult/5/amod decision/2/obj ~./2/punct
The/2/det judge/3/nsubj makes/0/root the/6/det final/6/amod decision/3/obj ~./3/punct
They/2/nsubj make/0/root quick/4/amod decisions/2/obj ~./2/punct
We/2/nsubj made/0/root a/5/det wise/5/amod decision/2/obj ~./2/punct
The/2/det board/3/nsubj makes/0/root difficult/5/amod decisions/3/obj ~./3/punct
The/2/det jury/3/nsubj reached/0/root a/6/det final/6/amod decision/3/obj ~./3/punct
They/2/nsubj reached/0/root a/5/det quick/5/amod decision/2/obj ~./2/punct
The/2/det court/3/nsubj reached/0/root a/6/det difficult/6/amod decision/3/obj ~./3/punct
We/4/nsubj do/4/aux ~n't/4/advmod regret/0/root the/7/det final/7/amod decision/4/obj ~./4/punct
She/2/nsubj drinks/0/root strong/4/amod tea/2/obj ~./2/punct
The/2/det judge/3/nsubj drank/0/root strong/5/amod coffee/3/obj ~./3/punct
They/2/nsubj made/0/root a/5/det serious/5/amod mistake/2/obj ~./2/punct
The/2/det board/3/nsubj reached/0/root an/5/det agreement/3/obj ~./3/punct
Heavy/2/amod rain/3/nsubj fell/0/root on/6/case the/6/det town/3/obl ~./3/punct
Then/4/advmod ~,/4/punct we/4/nsubj asked/0/root a/7/det difficult/7/amod question/4/obj ~./4/punct
"""
_TAGS = {
    "DET DT _": "the a an",
    "PRON PRP Case=Nom": "she they we",
    "ADJ JJ Degree=Pos": "final difficult quick wise strong serious heavy",
    "VERB VBD Tense=Past|VerbForm=Fin": "made reached drank fell asked",
    "VERB VBZ Tense=Pres|VerbForm=Fin": "makes drinks",
    "VERB VBP Tense=Pres|VerbForm=Fin": "make",
    "VERB VB VerbForm=Inf": "regret",
    "AUX VBP Tense=Pres|VerbForm=Fin": "do",
    "PART RB Polarity=Neg": "n't",
    "ADP IN _": "on",
    "ADV RB _": "then",
    "PUNCT . _": ".",
    "PUNCT , _": ",",
    "NOUN NNS Number=Plur": "decisions",
}
_LEMMAS = {
    "made": "make",
    "makes": "make",
    "reached": "reach",
    "drank": "drink",
    "drinks": "drink",
    "fell": "fall",
    "asked": "ask",
    "decisions": "decision",
    "n't": "not",
    "an": "a",
}


def _word(number, written):
    form, head, deprel = written.lstrip("~").split("/")
    tags = next(
        (tags for tags, forms in _TAGS.items() if form.lower() in forms.split()), "NOUN NN Number=Sing"
    )
    upos, xpos, feats = tags.split()
    lemma = _LEMMAS.get(form.lower(), form.lower())
    columns = {"id": number, "text": form, "lemma": lemma, "upos": upos, "xpos": xpos, "feats": feats}
    return columns | {"head": int(head), "deprel": deprel}


_LINES = [line.split() for line in _TREES.strip().splitlines()]
TREES = [[_word(number, word) for number, word in enumerate(line, 1)] for line in _LINES]
SENTENCES = [" ".join(word.split("/")[0] for word in line).replace(" ~", "") for line in _LINES]
PARAGRAPHS = [" ".join(SENTENCES[start : start + 4]) for start in range(0, len(SENTENCES), 4)]
TEXT = "\n\n".join(PARAGRAPHS) + "\n"


def tiny_model() -> Path:
    """The model's folder. It is trained once, in a process of its own, and kept in the temp folder."""
    source = Path(__file__).read_bytes() + (version("stanza") + version("torch")).encode()
    folder = Path(
        tempfile.gettempdir(), f"collex-tiny-{os.getuid()}-{hashlib.sha256(source).hexdigest()[:12]}"
    )
    with FileLock(f"{folder}.lock"):
        if not (folder / "resources.json").exists():
            subprocess.run([sys.executable, __file__, folder], check=True)
    return folder


def train(
    folder, steps=100, small=True, vectors=False, character_models=False, tagger=(), parser=(), features=()
):
    """Write a model folder. The options give it the shapes of Stanza's published models."""
    import stanza
    import torch

    torch.manual_seed(1)
    kinds = ["tokenize", "mwt", "pos", "lemma", "depparse"]
    shared = ["pretrain"] * vectors + ["forward_charlm", "backward_charlm"] * character_models
    paths = {kind: str(folder / "en" / kind / "tiny.pt") for kind in kinds + shared}
    for path in paths.values():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    options = ["--shorthand", "en_tiny", "--word_cutoff", "0", "--lr", "0.01", "--augment_nopunct", "0"]
    options += ["--optim", "adam", "--dropout", "0", "--word_dropout", "0.05"]
    if small:
        for size in ("hidden", "char_hidden", "deep_biaff_hidden", "word_emb", "char_emb", "transformed"):
            options += [f"--{size}_dim", "24"]
        options += ["--tag_emb_dim", "8", "--num_layers", "2"]
    pretrain = _random_vectors(paths["pretrain"]) if vectors else None
    if not vectors:
        options.append("--no_pretrain")
    if character_models:
        options.append("--charlm")
        for direction in ("forward", "backward"):
            _random_character_model(paths[f"{direction}_charlm"], direction, 32 if small else 1024)
            options += [f"--charlm_{direction}_file", paths[f"{direction}_charlm"]]

    document = stanza.Document([[dict(word) for word in tree] for tree in TREES])
    _train_tokenizer(paths["tokenize"], steps, small, features)
    _write_dictionaries(paths["mwt"], paths["lemma"], document)
    _train_tagger(paths["pos"], document, [*options, *tagger], pretrain, steps)
    _train_parser(paths["depparse"], document, [*options, *parser], pretrain, steps)

    entry = {
        kind: {"tiny": {"md5": hashlib.md5(Path(paths[kind]).read_bytes()).hexdigest()}} for kind in paths
    }
    for kind in ("pos", "depparse"):
        entry[kind]["tiny"]["dependencies"] = [{"model": model, "package": "tiny"} for model in shared]
    entry |= {"lang_name": "English", "packages": {"default": dict.fromkeys(kinds, "tiny")}}
    (folder / "resources.json").write_text(json.dumps({"en": entry}))
    return folder


def _random_vectors(path):
    import torch
    from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab

    vocab = PretrainedWordVocab(sorted(set(TEXT.lower().split())), lower=True)
    Pretrain(vocab=vocab, emb=torch.randn(len(vocab), 100)).save(path)
    return Pretrain(path)


def _random_character_model(path, direction, size):
    from stanza.models import charlm
    from stanza.models.common.char_model import CharacterLanguageModel
    from stanza.models.common.vocab import CharVocab

    args = charlm.parse_args(["--char_hidden_dim", str(size)])
    vocab = {"char": CharVocab([sorted(set(TEXT))])}
    CharacterLanguageModel(args, vocab, is_forward_lm=direction == "forward").save(path)


def _train_tokenizer(path, steps, small, more_features):
    import re

    from stanza.models import tokenizer
    from stanza.models.tokenization.data import SortedDataset, TokenizationDataset
    from stanza.models.tokenization.trainer import Trainer
    from stanza.models.tokenization.vocab import Vocab

    args = tokenizer.parse_args(["--shorthand", "en_tiny", "--lang", "en", "--lr0", "0.02", "--dropout", "0"])
    args["feat_funcs"] = [
        "space_before",
        "capitalized",
        "numeric",
        "end_of_para",
        "start_of_para",
        *more_features,
    ]
    args |= {"feat_dim": len(args["feat_funcs"]), "num_dict_feat": 0, "use_mwt": True}
    if small:
        args |= {"emb_dim": 8, "hidden_dim": 12}
    # Pairs of sentences teach it that a full stop ends one anywhere, not just at the end of a paragraph.
    pairs = [
        f"{first} {second}" for first, second in zip(SENTENCES, SENTENCES[5:] + SENTENCES[:5], strict=True)
    ]
    data = TokenizationDataset(args, input_text="\n\n".join(pairs), evaluation=True)
    data.vocab = Vocab(data.data, "en")
    for paragraph, text in zip(data.data, pairs, strict=True):
        for token in re.finditer(r"[\w']+|[.,]", text):
            label = {".": 2, "don't": 3}.get(token[0], 1)
            paragraph[token.end() - 1] = (token[0][-1], label)
    args["vocab_size"] = len(data.vocab)
    trainer = Trainer(args=args, vocab=data.vocab, device="cpu")
    ordered = SortedDataset(data)
    units, labels, features, raw = ordered.collate([ordered[n] for n in range(len(ordered))])
    for _ in range(steps):
        trainer.update((units, labels.long(), features, raw))
    trainer.save(path)


def _write_dictionaries(mwt_path, lemma_path, document):
    from stanza.models import lemmatizer, mwt_expander
    from stanza.models.lemma.data import build_vocab
    from stanza.models.lemma.trainer import Trainer as Lemmatizer
    from stanza.models.mwt.trainer import Trainer as Expander
    from stanza.models.mwt.vocab import Vocab

    expansions = [("don't", "do n't")]
    expander = Expander(args=vars(mwt_expander.parse_args(["--dict_only"])), vocab=Vocab(expansions, "en"))
    expander.train_dict(expansions)
    expander.save(mwt_path)
    triples = document.get(["text", "upos", "lemma"])
    dictionary = Lemmatizer(args=lemmatizer.parse_args(["--dict_only"]), vocab=build_vocab(triples, "en"))
    dictionary.train_dict(triples)
    dictionary.save(lemma_path)


def _train_tagger(path, document, options, pretrain, steps):
    from stanza.models import tagger
    from stanza.models.pos.data import Dataset
    from stanza.models.pos.trainer import Trainer

    args = tagger.parse_args(options)
    if args["hidden_dim"] < 100:
        args["composite_deep_biaff_hidden_dim"] = 12
    data = Dataset(document, args, pretrain)
    trainer = Trainer(args=args, vocab=data.vocab, pretrain=pretrain, device="cpu")
    batch = next(iter(data.to_loader(batch_size=len(TREES))))
    for _ in range(steps):
        trainer.update(batch)
    trainer.save(path)


def _train_parser(path, document, options, pretrain, steps):
    from stanza.models import parser
    from stanza.models.depparse.data import DataLoader
    from stanza.models.depparse.trainer import GraphTrainer

    args = parser.parse_args(options)
    data = DataLoader(document, 5000, args, pretrain)
    trainer = GraphTrainer(args=args, vocab=data.vocab, pretrain=pretrain, device="cpu")
    batch = data[0]
    for _ in range(steps):
        trainer.update(batch)
    trainer.save(path)


if __name__ == "__main__":
    import random

    import torch

    random.seed(1)
    torch.set_num_threads(1)
    logging.disable(logging.WARNING)
    train(Path(sys.argv[1]))
