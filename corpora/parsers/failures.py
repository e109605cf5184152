"""Makes out what went wrong inside a parser's libraries."""

import re

# PyTorch, its libraries and Stanza raise a plain RuntimeError for most of these.
_NO_MEMORY = re.compile(r"out of memory|can(?:not|'t) allocate memory|bad_alloc|ALLOC_FAILED", re.IGNORECASE)


def lacks_memory(error: Exception) -> bool:
    return isinstance(error, MemoryError) or bool(_NO_MEMORY.search(str(error)))


def cause_of(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
