"""What the templates of entries write for their scripts and links."""

from collections.abc import Iterable
from typing import Any

from collocations.entries.keys import Key, as_json
from corpora.library.corrections import Word
from corpora.models import Corpus
from corpora.web.addresses import Address, address


def json(value: Any = None, /, **fields: Any) -> str:
    """For an attribute, from which a script makes a request. `fields` are added to a key."""
    return as_json((value._asdict() if value else {}) | fields if fields else value).decode()


def sentences_address(corpus: Corpus, key: Key) -> Address:
    named = {name: value or None for name, value in key._asdict().items() if name != "chain"}
    return address("concordance-examples", corpus.name, **named, then=json(key.chain) if key.chain else None)


def api_path(path: str, seen_under: Iterable[Word] = (), /, **parameters: Any) -> Address:
    """Within the corpus's API. An edit by id names the words under which the page shows the thing."""
    return Address(path).but(of=[f"{pos}:{word}" for word, pos in seen_under], **parameters)
