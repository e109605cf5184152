"""Subtitles: what is said, in whole sentences, however the cues divide it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from corpora.base import limits
from corpora.readers import streaming
from corpora.readers.items import Boilerplate, Item, RawText, ReadOptions
from corpora.readers.paragraphs import bounded, ends_sentence, space_between
from corpora.readers.source import Source
from corpora.readers.web import unescaped

_TIME = r"(?:\d+:)?\d\d?:\d\d?[.,]\d{1,3}"
# How a file begins, by the name that pysubs2 has for its format. SubViewer's times read as SubRip's do.
_BEGINNINGS = {
    "vtt": r"WEBVTT\b",
    "srt": rf"(?:\d+\s+)?{_TIME}(?: *--> *|,){_TIME}",
    "ass": r"\[Script Info\](?=(?s:.*)\[V4\+)",
    "ssa": r"\[Script Info\]",
    "microdvd": r"\{\d+\}\{\d+\}",
    "mpl2": r"\[\d+\]\[\d+\]",
    "sami": r"<SAMI>",
    "ttml": r"(?:<\?xml[^>]*>\s*)?<tt\s[^>]*/ns/ttml",
}
BEGINNING = re.compile(r"(?i)\s*+(?:" + "|".join(f"(?P<{k}>{v})" for k, v in _BEGINNINGS.items()) + ")")
# Times inside a cue, ruby glosses, and the frame rate of MicroDVD.
_UNSAID = re.compile(rf"<{_TIME}>|<rt>[^<>]*</rt>|\A\{{[01]\}}\{{[01]\}}[\d.]+\n")
# Many blank lines or unclosed brackets would take pysubs2 hours.
_SLOW_TO_READ = {r"\n{3,}": "\n\n", r"<(?![^<>]*+>)": "&lt;", r"\{(?![^{}]*+\})": "&#123;"}
_VOICE = re.compile(r"<v[ .][^<>]*>")
_TURN = re.compile(r"(?:[-‐–—](?!\d)|>>+)\s*")
_TURN_IN_LINE = re.compile(r"(?<=[.!?…]) +(?=[-–—] ?\w)")
# Sounds, and who speaks, for those who cannot hear it.
_SOUND = re.compile(r"\[[^\[\]]*\]|^[(（][^()（）]*[)）]|\([^a-z\d()]{4,}\)")
_SPEAKER = re.compile(r"([^\W\d][\w .'#-]{1,25}):(?:\s+|$)")
_ADDRESS = re.compile(r"www\.|https?://|opensubtitles|addic7ed", re.IGNORECASE)
_NOTES = re.compile("[♪♫♬]")
_TITLE = re.compile(r"\b(?:[A-Z]|Mrs?|Ms|Dr|St)\.$")
_PAUSE_MS = 3_000


class _Line(NamedTuple):
    text: str
    starts_cue: bool
    pause: int  # before it, in milliseconds


def read_subtitles(source: Source, options: ReadOptions) -> Iterator[Item]:
    cues = _cues(source, streaming.whole(source, options, limits.MARKUP_BYTES))
    yield RawText(source.name, {}, _paragraphs(list(_lines(cues))))


def _cues(source: Source, text: str) -> list[tuple[int, int, list[str]]]:
    """Each one's start, end and lines."""
    import pysubs2

    beginning = BEGINNING.match(text)
    kind = beginning.lastgroup if beginning else "srt" if "-->" in text else None
    text = _VOICE.sub("- ", _UNSAID.sub("", text))
    for pattern, replacement in _SLOW_TO_READ.items():
        text = re.sub(pattern, replacement, text)
    try:
        events: list[Any] = pysubs2.SSAFile.from_string(text, kind, fps=25).get_text_events()
    except Exception as error:  # Beside its own, pysubs2 lets the errors of its parsers through.
        if source.partial:
            return []
        raise source.unreadable(
            "these subtitles are damaged, or of an unknown kind. Save them as SRT, or choose another format."
        ) from error
    # In WebVTT, a blank line is followed by notes and the next cue's name. Layers repeat a cue.
    said = dict.fromkeys(
        (event.start, event.end, event.plaintext.partition("\n\n")[0] if kind == "vtt" else event.plaintext)
        for event in sorted(events, key=lambda event: event.start if kind in ("ass", "ssa") else 0)
    )
    cues = ((start, end, unescaped(text).split("\n")) for start, end, text in said)
    return [
        (start, end, kept) for start, end, lines in cues if (kept := [*filter(None, map(str.strip, lines))])
    ]


def _lines(cues: list[tuple[int, int, list[str]]]) -> Iterator[_Line]:
    # Automatic captions scroll: a cue begins with the last line of the one before.
    repeats = [False, *(before[2][-1] == cue[2][0] for before, cue in pairwise(cues))]
    scrolls = sum(repeats) > len(cues) / 3 and any(len(lines) > 1 for _, _, lines in cues)
    last_end = 0
    for number, ((start, end, lines), is_repeat) in enumerate(zip(cues, repeats, strict=False)):
        text = "\n".join(lines[scrolls and is_repeat :])
        if number in (0, len(cues) - 1) and _ADDRESS.search(text):
            yield _Line(Boilerplate(text), True, 0)
            continue
        text = re.sub(r"\[[^\[\]]*\]", lambda sound: sound[0].replace("\n", " "), text)
        for at, line in enumerate(_TURN_IN_LINE.sub("\n", text).splitlines()):
            yield _Line(line, not at, 0 if at else start - last_end)
        last_end = end


def _paragraphs(lines: list[_Line]) -> Iterator[str]:
    # Many have only their question marks, as is usual in Chinese.
    stops = sum(ends_sentence(line.text) and line.text[-1] not in "?!？！…" for line in lines)
    is_punctuated = stops > len(lines) / 30
    pieces: list[str] = []
    unsaid: list[str] = []
    was_sung = False
    for line in lines:
        text, is_turn = _said(line.text, unsaid)
        if not text:
            continue
        # Songs have no stops.
        is_sung = bool(_NOTES.search(line.text))
        is_turn = is_turn or ((is_sung or was_sung) and line.starts_cue and not text[0].islower())
        was_sung = is_sung
        if pieces and not is_turn and _goes_on(pieces[-1], line._replace(text=text), is_punctuated):
            if (rest := text.lstrip(".… ")) and rest != text:
                pieces[-1], text = pieces[-1].rstrip(".… ") or pieces[-1], rest
            pieces.append(space_between(pieces[-1], text))
        else:
            yield from bounded("".join(pieces))
            pieces = []
        pieces.append(text)
    yield from bounded("".join(pieces))
    yield from (Boilerplate(paragraph) for text in unsaid for paragraph in bounded(text))


def _said(line: str, unsaid: list[str]) -> tuple[str, bool]:
    """The words, and whether a new speaker says them. The rest of the line goes into `unsaid`."""
    if isinstance(line, Boilerplate):
        unsaid.append(line)
        return "", False
    line = _NOTES.sub("", line).strip()
    line = line[turn.end() :] if (turn := _TURN.match(line)) else line
    unsaid += _SOUND.findall(line)
    line = _SOUND.sub("", line).lstrip(": ").strip()
    if (speaker := _SPEAKER.match(line)) and speaker[1].isupper():
        unsaid.append(speaker[0])
        return line[speaker.end() :], True
    # A dash before a small letter carries a sentence on, as is usual in Nordic subtitles.
    return line.removesuffix(" -"), bool(turn) and not line[:1].islower()


def _goes_on(before: str, line: _Line, is_punctuated: bool) -> bool:
    is_small = line.text.lstrip(".… ")[:1].islower()
    if not line.starts_cue or _TITLE.search(before):
        return True
    if ends_sentence(before):
        return is_small and before.endswith(("..", "…"))
    if is_punctuated:
        return is_small or line.pause < _PAUSE_MS
    return is_small and line.pause < _PAUSE_MS
