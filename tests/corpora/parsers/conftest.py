import pytest

from corpora.parsers import ParserChoice, load_parser
from tests.support.model_server import ModelServer
from tests.support.tiny_model import TREES, tiny_model


@pytest.fixture
def published(monkeypatch):
    with ModelServer(tiny_model()) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture(scope="session")
def spacy_folder(tmp_path_factory):
    """A spaCy pipeline that knows the tiny model's sentences by heart."""
    spacy = pytest.importorskip("spacy")
    from spacy.tokens import Doc
    from spacy.training import Example

    spacy.util.fix_random_seed(1)
    nlp = spacy.blank("en")
    small = {"model": {"tok2vec": {"@architectures": "spacy.HashEmbedCNN.v2", "width": 32, "depth": 2}}}
    small["model"]["tok2vec"] |= {"embed_size": 300, "window_size": 1, "maxout_pieces": 2}
    small["model"]["tok2vec"] |= {"subword_features": True, "pretrained_vectors": None}
    nlp.add_pipe("morphologizer")
    nlp.add_pipe("parser", config=small | {"min_action_freq": 1})
    labels = {"root": "ROOT", "obj": "dobj"}
    sentences = [
        Doc(
            nlp.vocab,
            [word["text"] for word in tree],
            pos=[word["upos"] for word in tree],
            heads=[(word["head"] or word["id"]) - 1 for word in tree],
            deps=[labels.get(word["deprel"], word["deprel"]) for word in tree],
        )
        for tree in TREES
    ]
    paragraphs = [Doc.from_docs(sentences[start : start + 4]) for start in range(0, len(sentences), 4)]
    examples = [Example(Doc(nlp.vocab, [word.text for word in doc]), doc) for doc in paragraphs]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.005
    for _ in range(40):
        nlp.update(examples, sgd=optimizer)
    folder = tmp_path_factory.mktemp("spacy")
    nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="module", params=["stanza", "spacy"])
def parser(request, tmp_path_factory):
    folder = tiny_model() if request.param == "stanza" else request.getfixturevalue("spacy_folder")
    return load_parser(ParserChoice(request.param, "en", str(folder)), tmp_path_factory.mktemp("models"))
