"""Which blocks of a web page are its text, and which are the site's menus, notices and footers.

Trafilatura looks for one article, and so would drop a book's other chapters or a page's other poems.
A block is therefore left out only if the markup, too, speaks against it.
"""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

from corpora.base import limits
from corpora.base.spelling import clean

# So many characters in a row, without a menu among them, are text whatever trafilatura says.
_LEAST_TEXT = 200
# So many are text even under a name such as "menu": inside the article, and anywhere.
_LEAST_INSIDE, _LEAST_ANYWHERE = 600, 3_000
# A shorter block, such as "Home", may occur in the article by chance.
_LEAST_QUOTED = 30
# Beyond these, it is a book rather than a site's page, and trafilatura would take long.
_PAGE_CHARACTERS, _PAGE_BLOCKS = 4 * limits.MB, 3_000


class Block(NamedTuple):
    text: str
    linked: bool  # most of it
    furniture: bool  # by the name or the class of an element around it
    heading: bool  # of the first rank
    notice: bool  # about cookies
    place: int  # the same for blocks inside the same kinds of element

    @property
    def is_surely_out(self) -> bool:
        return self.notice or (self.linked and self.furniture)


def are_main(blocks: list[Block], page: str, title: str) -> Iterator[bool]:
    is_document = not any(block.linked or block.furniture for block in blocks)
    if is_document or len(page) > _PAGE_CHARACTERS or len(blocks) > _PAGE_BLOCKS:
        yield from (not block.is_surely_out for block in blocks)
        return
    lines = _article(page)
    whole, lines_kept = "".join(lines), set(lines)

    def is_in_article(block: Block) -> bool:
        text = _letters(block.text)
        return text in lines_kept or (len(text) >= _LEAST_QUOTED and text in whole)

    def is_headline(block: Block) -> bool:
        # In a header it may be the site's name, with which the page's title seldom begins.
        is_title = _letters(title).startswith(_letters(block.text))
        return block.heading and not block.linked and (is_title or not block.furniture)

    def verdict(block: Block) -> bool | None:
        if block.is_surely_out:
            return False
        if is_in_article(block) or is_headline(block):
            return True
        return False if block.linked or block.furniture else None

    judged = list(_with_long_passages([(block, verdict(block)) for block in blocks]))
    has_article = any(is_main for _, is_main in judged)
    # A forum's posts are one passage, though links divide them and trafilatura may take one or none.
    text_at = Counter[int]()
    for is_out, group in groupby(judged, lambda pair: pair[1] is False):
        run = list(group)
        is_text = any(is_main for _, is_main in run) or sum(len(b.text) for b, _ in run) >= _LEAST_TEXT
        for block, _ in () if is_out else run:
            text_at[block.place] += _LEAST_TEXT if is_text or not has_article else len(block.text)
    yield from (is_main is not False and text_at[block.place] >= _LEAST_TEXT for block, is_main in judged)


def _with_long_passages(judged: list[tuple[Block, bool | None]]) -> Iterator[tuple[Block, bool | None]]:
    article = [at for at, (_, is_main) in enumerate(judged) if is_main] or [0]
    start = 0
    for is_out, group in groupby(judged, lambda pair: pair[1] is False and not pair[0].linked):
        run = list(group)
        least = _LEAST_INSIDE if article[0] < start < article[-1] else _LEAST_ANYWHERE
        is_text = is_out and sum(len(block.text) for block, _ in run) >= least
        yield from ((block, is_text or is_main) for block, is_main in run)
        start += len(run)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, clean(text)))


def _article(page: str) -> list[str]:
    return [_letters(line) for line in (_extractor()(page) or "").splitlines()]


@cache
def _extractor() -> Callable[[str], str | None]:
    with warnings.catch_warnings(action="ignore"):  # of proxies for its downloader, which we do not use
        from trafilatura import extract, settings

    config = settings.use_config()
    # Or it would take all of a page whose article is short.
    config["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "1"
    return partial(extract, fast=True, favor_recall=True, config=config)
