import os
import threading
from pathlib import Path

import pytest

from corpora.base.errors import UserError
from corpora.intake import pipes
from corpora.intake.originals import BLOCK_BYTES

LINE = b"%d\tword\tword\tNOUN\n"


def piped(data, folder):
    os.mkfifo(pipe := folder / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[data], daemon=True).start()
    return pipes.piped_input(pipe)


def sizes_of_open_files(folder):
    links = (each for each in Path("/proc/self/fd").iterdir() if each.exists())
    return [each.stat().st_size for each in links if each.readlink().is_relative_to(folder)]


@pytest.mark.parametrize("size", [0, 1, BLOCK_BYTES, 2 * BLOCK_BYTES + 5])
def test_a_pipe_can_be_read_again_and_from_any_place(size, tmp_path):
    data = b"".join(LINE % number for number in range(size // 16 + 1))[:size]
    given = piped(data, tmp_path)
    assert given.size == size
    for start in (0, size // 2, 0):
        with given.open() as file:
            file.seek(start)
            assert file.read() == data[start:]


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="The copy has no name.")
def test_a_pipes_copy_is_small_and_goes_with_its_input(tmp_path, settings):
    settings.FILE_UPLOAD_TEMP_DIR = folder = tmp_path / "incoming"
    folder.mkdir()
    given = piped(b"".join(LINE % number for number in range(500_000)), tmp_path)
    [size] = sizes_of_open_files(folder)
    assert 0 < size < given.size / 5
    del given
    assert not sizes_of_open_files(folder)


def test_a_pipe_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(pipes, "UPLOAD_BYTES", 10)
    with pytest.raises(UserError, match="Add it in parts"):
        piped(bytes(11), tmp_path)
