"""An entry that came from Collex is called "rain-n" in Lexonomy, which looks it up by that name."""

import re

from collocations.entries.headwords import SUFFIXES
from corpora.library.versions import vocabulary
from corpora.models import Corpus

_TAGS = {suffix: tag for tag, suffix in SUFFIXES.items()}
_NAME = re.compile(rf'(?<![^\s"])([^\s"]+)-({"|".join(_TAGS)})(?="|$)')


def without_suffix(corpus: Corpus, text: str) -> tuple[str, str]:
    """A word or a query with the plain word, and the suffix's tag. "spare-part" may be a word, and stays."""
    name = _NAME.search(text)
    if name is None or (corpus.version and vocabulary(corpus.version.key).find(name[0])):
        return text, ""
    tag = _TAGS[name[2]]
    if text == f'[lemma="{name[0]}"]':
        return f'[lemma="{name[1]}" & upos="{tag}"]', tag
    return text.replace(name[0], name[1]), tag
