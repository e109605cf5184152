"""What a pipe gives waits on this machine, compressed, since readers look ahead and go back."""

import fcntl
import io
import os
import tempfile
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from corpora.base.errors import UserError
from corpora.base.limits import GB, MB, UPLOAD_BYTES
from corpora.intake.batches import Input
from corpora.intake.originals import BLOCK_BYTES, BlockFile, check_disk, packed_blocks, unpacked_block


def piped_input(path: Path) -> Input:
    """The copy lasts as long as the input."""
    copy = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115 - read later
    bounds, size = [0], 0
    with path.open("rb") as pipe:
        with suppress(AttributeError, OSError):  # On Linux, the two ends then take turns far less often.
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, MB)

        def read() -> bytes:
            nonlocal size
            block = pipe.read(BLOCK_BYTES)
            if (size := size + len(block)) > UPLOAD_BYTES:
                raise UserError(f"{path} gives more than {UPLOAD_BYTES // GB} GB. Add it in parts.")
            return block

        for packed in packed_blocks(iter(read, b"")):
            check_disk(len(packed))
            bounds.append(bounds[-1] + copy.write(packed))
    copy.flush()

    @lru_cache(maxsize=1)
    def block(number: int) -> memoryview:
        return unpacked_block(os.pread(copy.fileno(), bounds[number + 1] - bounds[number], bounds[number]))

    return Input(path.name, size, lambda: io.BufferedReader(BlockFile(block, 0, size)))
