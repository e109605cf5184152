"""One page of a long list. The macro `pager` leads to the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from corpora.base.options import Options, PageNumber

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Download(Options):
    download: str = ""


class Listing(Download):
    """What a plain list is asked for: one of its pages, or all of it as a file."""

    page: PageNumber = 1


class Rows(Protocol[T_co]):
    def __len__(self) -> int: ...
    def __getitem__(self, part: slice, /) -> Sequence[T_co]: ...


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    page: int
    pages: int
    total: int  # rows on all pages

    @property
    def more(self) -> bool:
        return self.page < self.pages


def page_of(rows: Rows[T], number: int, size: int) -> Page[T]:
    """A list may have shrunk since its link was made, so a number past the end gives the last page."""
    total = len(rows)
    number = min(number, pages := max(1, -(-total // size)))
    return Page(rows[(number - 1) * size : number * size], number, pages, total)
