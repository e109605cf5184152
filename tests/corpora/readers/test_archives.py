import bz2
import gzip
import io
import lzma
import random
import subprocess
import sys
import tarfile
import zipfile
import zlib

import pytest

from corpora.base import limits
from corpora.base.errors import UserError
from corpora.readers import unpack
from tests.corpora.readers.files import SAMPLES, docx, pdf, read_file, tarred, zipped

RAIN = b"It rained."
NOISE = " ".join(map(str, random.Random(1).sample(range(10**6), 5000))).encode()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt.gz", gzip.compress(b"It ") + gzip.compress(b"rained.")),
        ("a.txt.bz2", bz2.compress(RAIN)),
        ("a.xz", lzma.compress(RAIN)),
        ("a.tar", tarred({"a.txt": RAIN})),
        ("a.tgz", gzip.compress(tarred({"b.zip": zipped({"a.txt.xz": lzma.compress(RAIN)})}))),
        ("a.zip", zipped({"a.txt": RAIN}, zipfile.ZIP_BZIP2)),
        ("a.zip", zipped({"a.txt": RAIN}, zipfile.ZIP_LZMA)),
        ("no suffix", zipped({"a.txt": RAIN})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_packed_text(name, data):
    result = read_file(name, data)
    assert (result.paragraphs, result.problems) == (["It rained."], [])


def test_folders_become_metadata_and_litter_is_passed_over():
    litter = dict.fromkeys(
        ["__MACOSX/news/._a.txt", "news/.DS_Store", "Thumbs.db", "~$a.docx", "news/"], b"x"
    )
    result = read_file("mine/all.zip", zipped({**litter, "news\\2020\\a.docx": SAMPLES["docx"][1]}))
    assert [(source.name, source.metadata) for source in result.sources] == [
        (
            "mine/all.zip/news/2020/a.docx",
            {"folder": "2020", "folder1": "mine", "folder2": "news", "folder3": "2020"},
        )
    ]
    assert len(result.paragraphs) == 2 and not result.problems


def test_members_cannot_leave_their_folder(tmp_path, monkeypatch):
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    link = tarfile.TarInfo("link.txt")
    link.type, link.linkname = tarfile.SYMTYPE, "../out.txt"
    result = read_file("a.tar", tarred({"../out.txt": RAIN, "/root\u202e\n.txt": RAIN, link: b""}))
    assert [text.name for text in result.texts] == ["a.tar/out.txt", "a.tar/root .txt"]
    assert [problem.file for problem in result.problems] == ["a.tar/link.txt"]
    assert list(tmp_path.rglob("*")) == [inner]


def test_members_that_are_not_read_are_passed_over():
    archive = io.BytesIO(gzip.compress(tarred({"a": NOISE, "b": NOISE})))
    assert [source.name for source in unpack("x.tgz", archive)] == ["x.tgz/a", "x.tgz/b"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.gz", gzip.compress(NOISE)[:-20]),
        ("a.xz", lzma.compress(NOISE)[:-20]),
        ("a.bz2", bz2.compress(NOISE)[:-20]),
        ("a.zip", zipped({"a": NOISE})[:-30]),
        ("a.zip", zipped({"a": RAIN + NOISE}, zipfile.ZIP_STORED).replace(b"rained", b"snowed")),
        ("a.tar", tarred({"a": NOISE})[:9000]),
        ("a.tar", tarred({"a": RAIN, "b": RAIN})[:1100]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_cut_or_changed_archive_is_refused(name, data):
    with pytest.raises(UserError, match=f"{name}.*incomplete, damaged"):
        read_file(name, data)


def test_damaged_inner_archive_does_not_stop_the_others():
    result = read_file("a.zip", zipped({"bad.zip": zipped({"a": RAIN})[:-30], "good.txt": RAIN}))
    assert (result.paragraphs, [problem.file for problem in result.problems]) == (
        ["It rained."],
        ["a.zip/bad.zip"],
    )


def test_nesting_is_limited():
    data = RAIN
    for _ in range(limits.ARCHIVE_NESTING):
        data = gzip.compress(data)
    assert read_file("a.gz", data).paragraphs == ["It rained."]
    with pytest.raises(UserError, match="at most 6 deep"):
        read_file("a.gz", gzip.compress(data))


@pytest.mark.parametrize(
    ("limit", "name", "data", "message"),
    [
        ("UPLOAD_BYTES", "a.txt", RAIN, "an upload may have at most"),
        ("UNPACKED_BYTES", "a.gz", gzip.compress(RAIN), "may unpack to at most"),
        ("ARCHIVE_MEMBERS", "a.zip", zipped(dict.fromkeys("abcd", RAIN)), "at most 3 files"),
        ("ARCHIVE_MEMBERS", "a.tar", tarred(dict.fromkeys("abcd", RAIN)), "at most 3 files"),
        ("DOCUMENT_BYTES", *SAMPLES["docx"], "may hold at most"),
        ("DOCUMENT_BYTES", *SAMPLES["pdf"], "may hold at most"),
        ("DOCUMENT_BYTES", *SAMPLES["html"], "may hold at most"),
        ("LINE_BYTES", *SAMPLES["jsonl"], "a line may have at most"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 16 else "",
)
def test_limit_is_enforced(limit, name, data, message, monkeypatch):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(UserError, match=message):
        read_file(name, data)


CAPPED_READER = """
import resource, sys
from corpora.base import limits
from corpora.base.errors import UserError
from corpora.readers import RawText, ReadOptions, Source, read, unpack

resource.setrlimit(resource.RLIMIT_AS, (900 * limits.MB,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
limits.PDF_MEMORY_BYTES = 200 * limits.MB
try:
    for source in unpack("upload", open(sys.argv[1], "rb")):
        for item in read(source, ReadOptions()) if isinstance(source, Source) else [source]:
            print(sum(1 for _ in item.paragraphs) if isinstance(item, RawText) else item)
except UserError as error:
    print(error)
"""


def swollen(name, megabytes):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml" if "word" in name else "a.txt", "")
        with archive.open(name, "w") as member:
            member.writelines([b" " * limits.MB] * megabytes)
    return file.getvalue()


def swollen_pdf():
    packer = zlib.compressobj(1)
    content = b"".join([*(packer.compress(b" " * limits.MB) for _ in range(250)), packer.flush()])
    stream = b"5 0 obj\n<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream\nendobj\n" % (
        len(content),
        content,
    )
    return pdf([]).partition(b"5 0 obj")[0] + stream + b"trailer\n<</Root 1 0 R>>\n"


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
EXCESSES = {
    "100 GB in bzip2": (lambda: bz2.compress(b" " * limits.MB) * 100_000, "500 times its size"),
    "gzip in gzip": (lambda: gzip.compress(gzip.compress(b" " * limits.MB) * 10_000), "500 times its size"),
    "zip": (lambda: swollen("b.txt", 210), "500 times its size"),
    "docx": (lambda: swollen("word/document.xml", 120), "far more than a document"),
    "pdf": (swollen_pdf, "too much time or memory"),
    "entities": (
        lambda: f'<?xml version="1.0"?><!DOCTYPE p [<!ENTITY e0 "a">{ENTITIES}]><p>&e12;</p>'.encode(),
        "entit",
    ),
    "deep xml": (lambda: b'<?xml version="1.0"?>' + b"<a>" * 10**6, "at most 256 deep"),
    "deep docx": (lambda: docx("<w:p>" * 10**6), "at most 256 deep"),
    "deep html": (lambda: b"<html>" + b"<div>" * 10**6, "at most 5,000 deep"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
@pytest.mark.parametrize("excess", EXCESSES)
def test_excess_is_refused_within_capped_memory_and_time(excess, tmp_path):
    make, message = EXCESSES[excess]
    (file := tmp_path / "upload").write_bytes(make())
    command = [sys.executable, "-c", CAPPED_READER, file]
    done = subprocess.run(command, capture_output=True, text=True, env={"OPENBLAS_NUM_THREADS": "1"})
    assert (done.returncode, done.stderr) == (0, "")
    assert message in done.stdout
