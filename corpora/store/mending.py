"""CoNLL-U that is slightly off the specification is rewritten as it was meant, line for line.

Only sentences that the decoder found fault with come here. What is not plain stays as it is, and is reported.
"""

import re
from itertools import pairwise

_ID, _FORM, _HEAD, _DEPREL = 0, 1, 6, 7
_NUMBER = re.compile(r"(-1|[0-9]{1,12})(\.0)?")
_ANY_ID = re.compile(r"[0-9]+([-.][0-9]+)?")
_TAG = re.compile(r"</?[A-Za-z][^\t]*>")


def mend(data: bytes, faulty_lines: list[int]) -> bytes:
    """`faulty_lines` count from 0, in rising order."""
    lines = data.split(b"\n")
    mended = lines.copy()
    end = 0
    for faulty in faulty_lines:
        if faulty < end:
            continue
        start = end = faulty
        while start and lines[start - 1]:
            start -= 1
        while end < len(lines) and lines[end]:
            end += 1
        rows = _rows([line.decode() for line in lines[start:end]])
        _renumber(rows, _nearest_id(lines, start, -1), _nearest_id(lines, end, 1))
        mended[start:end] = ["\t".join(row).encode() for row in rows]
    return b"\n".join(mended)


def _nearest_id(lines: list[bytes], at: int, step: int) -> int:
    for line in range(at + step, at + 20 * step, step):
        if 0 <= line < len(lines) and (digits := re.match(rb"([0-9]{1,12})\s", lines[line])):
            return int(digits[1])
    return -1


def _rows(lines: list[str]) -> list[list[str]]:
    rows: list[list[str]] = []
    in_text_comment = False
    for line in lines:
        line = line.lstrip("\ufeff \t\xa0")
        cells = line.split("\t")
        if len(cells) > 10 and not "".join(cells[10:]).strip():
            cells = cells[:10]
        elif len(cells) != 10 and len(spaced := line.split()) == 10 and _is_plain_word(spaced, cells):
            cells = spaced
        if line.startswith("#"):
            in_text_comment, cells = line[1:].lstrip().startswith("text"), [line]
        elif not line.strip():
            cells = [""]
        elif _TAG.fullmatch(line.strip()) or (
            in_text_comment and len(cells) == 1 and "_" not in line.split()
        ):
            cells = [f"# {line}"]
        else:
            in_text_comment = False
        rows.append(cells)
    return rows


def _is_plain_word(spaced: list[str], tabbed: list[str]) -> bool:
    """A word with a space in it may make up for a missing column, so the columns must look right."""
    if not _ANY_ID.fullmatch(spaced[_ID]):
        return False
    if len(tabbed) == 9 and any(" " in cell.strip() for cell in (*tabbed[1:3], tabbed[-1])):
        return False
    return spaced[_HEAD] == "_" or bool(_NUMBER.fullmatch(spaced[_HEAD]))


def _number(text: str) -> int | None:
    return int(match[1]) if (match := _NUMBER.fullmatch(text.strip())) else None


def _renumber(rows: list[list[str]], id_before: int, id_after: int) -> None:
    sentences: list[list[list[str]]] = [[]]
    for row in rows:
        number = _number(row[_ID])
        words = sentences[-1]
        if row == [""] or number == 0 or (number == 1 and not (len(words) == 1 and words[0][_ID] == "0")):
            sentences.append([])
        if number is not None or (not row[_ID].startswith("#") and row != [""]):
            sentences[-1].append(row)
    sentences = [words for words in sentences if words]
    firsts = [*(_number(words[0][_ID]) for words in sentences[1:]), id_after]
    for words, following in zip(sentences, firsts, strict=False):
        last = _number(words[-1][_ID]) or 0
        runs_on = _number(words[0][_ID]) == id_before + 1 or following == last + 1
        _renumber_sentence(words, runs_on)
        id_before = last


def _renumber_sentence(rows: list[list[str]], runs_on: bool) -> None:
    words = [row for row in rows if _number(row[_ID]) is not None]
    if not words or any(len(word) != 10 for word in words):
        return
    if words[0][_ID] == "0" and words[0][_FORM] in ("ROOT", "<root>", "<ROOT>", "_") and len(words) > 1:
        words.pop(0)[:] = ["#"]
        rows = rows[1:]
    ids = [_number(word[_ID]) or 0 for word in words]
    shift = ids[0] - 1
    if any(after != before + 1 for before, after in pairwise(ids)):
        return
    # A sentence that starts at 2 has lost its first word, unless its neighbours show that numbers run on.
    if shift and (len(words) < len(rows) or (shift != -1 and not runs_on)):
        return
    heads = []
    for number, word in zip(ids, words, strict=True):
        head, is_root = _number(word[_HEAD]), word[_DEPREL].strip().lower() == "root"
        if head is None:
            heads.append(word[_HEAD])
        elif (is_root and head in (-1, 0, number)) or (head == 0 and shift != -1):
            heads.append("0")
        elif ids[0] <= head <= ids[-1]:
            heads.append(str(head - shift))
        else:
            return
    for number, word, new_head in zip(ids, words, heads, strict=True):
        word[_ID], word[_HEAD] = str(number - shift), new_head
