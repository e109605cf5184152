"""The team's headword list."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone

from collocations.databases.tables import NotBuilt, open_tables
from collocations.entries.changes import changing, who_changed
from collocations.entries.decisions import headword_condition
from collocations.entries.dictionary import in_order
from collocations.entries.keys import written_as
from collocations.entries.listed_senses import propose_listed
from collocations.entries.models import Candidate, Draft, Headword, Remarks, Sense
from collocations.entries.sense_uses import drop_drafted_senses
from collocations.entries.tallies import tallies
from collocations.entries.twins import check_words
from collocations.models import DEFAULT_DATABASE
from collocations.queries.options import Tag
from collocations.queries.phrases.lookup import is_known, look_up
from collocations.queries.words.lookup import UnknownWord, spelled
from collocations.saved_views.reading import team_view
from corpora.base import sql
from corpora.base.errors import Forbidden, Stale, UserError
from corpora.base.options import Options, Text
from corpora.base.spelling import clean, fold
from corpora.base.tags import TAG_NAMES, UPOS
from corpora.library.access import role_of
from corpora.library.corrections import Word, corrected
from corpora.library.revisions import check_seen
from corpora.models import Corpus, Role
from corpora.store.vocabulary import Unit

MOST_HEADWORDS = 100_000
LONGEST_HEADWORD = 200
NOBODY = "(nobody)"  # No user name has brackets.

Status = Literal["to-do", "in-progress", "to-review", "done"]
OPEN = ("to-do", "in-progress")

# As in Sketch Engine's "rain-n".
SUFFIXES = {tag: tag.lower() for tag in UPOS} | {"NOUN": "n", "VERB": "v", "ADJ": "j", "ADV": "r"}

_TAGS = {tag.lower(): tag for tag in UPOS}
_TAGS |= {name: tag for tag, name in (*TAG_NAMES.items(), *SUFFIXES.items())}
_BULLET = re.compile(r"^\s*(?:\d+[.)]|[-*•])\s+")
_TITLE_ROWS = 6
_BARE_TAGS = ("noun", "verb", "adjective", "adverb", "adj", "adv", "n", "v")
_CELLS = re.compile(r"\t|[,;]")
_TRAILING_TAG = re.compile(r"(.+?)(?: \((\w+)\.?\)|[ /_](\w+)\.?|-([nvjr]))")

_LIST = """
    SELECT id, word, pos, shown, status, assignee_id FROM entries_headword WHERE corpus_id = %s {} ORDER BY id
"""


@dataclass(slots=True)
class Listed:
    id: int
    word: str
    pos: str
    headword: str
    status: Status
    assignee: str
    accepted: int = 0
    rejected: int = 0
    disputed: int = 0
    drafted: bool = False


class Filter(Options):
    status: Status | None = None
    assignee: Text = ""
    pos: Tag = ""
    starts: Text = ""


@dataclass
class Added:
    added: int = 0
    already_listed: int = 0
    unknown: list[str] = field(default_factory=list)  # not in the corpus, and without a tag
    lemmatised: dict[str, str] = field(default_factory=dict)  # forms, and the lemmas listed for them


def team(corpus: Corpus) -> QuerySet[User]:
    """Those who may be given a headword."""
    members = corpus.memberships.filter(role__gte=Role.LEXICOGRAPHER).values("user")
    owners = Q(pk=corpus.owner_id) if corpus.owner_id else Q(is_superuser=True)
    return User.objects.filter(owners | Q(pk__in=members), is_active=True).order_by("username")


def _team_names(corpus: Corpus) -> defaultdict[int | None, str]:
    """A headword is nobody's while its assignee is not on the team, however that came about."""
    return defaultdict(str, team(corpus).values_list("pk", "username"))


def headword_list(corpus: Corpus, only: Sequence[Word] | None = None) -> list[Listed]:
    """In the order in which they were added. Of merged words, the one that they merged into holds."""
    correct, names = corrected(corpus), _team_names(corpus)
    found: dict[Word, Listed] = {}
    condition, words = headword_condition(correct, only)
    for number, word, pos, shown, status, holder in sql.execute(_LIST.format(condition), [corpus.pk, *words]):
        now = correct((word, pos))
        if now == (word, pos) or now not in found:
            found[now] = Listed(number, *now, written_as(shown, (word, pos), now), status, names[holder])
    return list(found.values())


def listing(corpus: Corpus, word: str, pos: str) -> Listed | None:
    """The listed headword of this spelling. Without a tag, the first."""
    spelling = fold(word, corpus.language)
    return next(iter(headword_list(corpus, [(spelling, tag) for tag in ([pos] if pos else UPOS)])), None)


def filtered(corpus: Corpus, listed: list[Listed], wanted: Filter) -> list[Listed]:
    starts = fold(wanted.starts, corpus.language)
    return [
        each
        for each in listed
        if wanted.status in (None, each.status)
        and wanted.assignee in ("", each.assignee or NOBODY)
        and wanted.pos in ("", each.pos)
        and each.word.startswith(starts)
    ]


def with_counts(corpus: Corpus, listed: list[Listed]) -> list[Listed]:
    correct, words = corrected(corpus), [(each.word, each.pos) for each in listed]
    counts: defaultdict[str, Counter[Word]] = defaultdict(Counter)
    for tally in tallies(corpus, words):
        counts[tally.decision.verdict].update(tally.counts)
    drafted = set(map(correct, Draft.objects.filter(corpus=corpus).values_list("word", "pos")))
    for each, word in zip(listed, words, strict=True):
        each.accepted, each.rejected = counts["accept"][word], counts["reject"][word]
        each.disputed, each.drafted = counts["disputed"][word], word in drafted
    return listed


def unlisted(corpus: Corpus) -> list[Listed]:
    """The words that people have worked on without listing them, alphabetically."""
    correct, listed = corrected(corpus), {(each.word, each.pos) for each in headword_list(corpus)}
    found = {}
    for work in (Remarks.objects.all(), Sense.objects.filter(drafted=False), Candidate.objects.all()):
        rows = work.filter(corpus=corpus).values_list("word", "pos", "shown")
        for word, pos, shown in rows.distinct():
            if (now := correct((word, pos))) not in listed:
                found[now] = Listed(0, *now, written_as(shown, (word, pos), now), "in-progress", "")
    return [found[word] for word in in_order(corpus, found)]


def read_pasted(text: str) -> list[tuple[str, str]]:
    """Spellings, each with its tag or none. A line is a word, a spreadsheet's row, or words and commas."""
    found: list[tuple[str, str]] = []
    for number, line in enumerate(filter(clean, text.splitlines())):
        parts = (clean(part).strip('"“” ') for part in _CELLS.split(_BULLET.sub("", line)))
        cells = [cell for cell in parts if cell]
        words = [cell for cell in cells if not cell.replace(".", "").isdecimal()] or cells
        if not cells or (number == 0 and cells[0].lower().startswith("sep=")):
            continue
        # Among single words, "headword" may well be one.
        if (number == 0 or (number < _TITLE_ROWS and cells[1:])) and _is_header({c.lower() for c in cells}):
            found.clear()  # What stood above the header was a title.
            continue
        if words[1:] and words[0] in UPOS and words[1] not in UPOS:
            words[:2] = words[1], words[0]
        tag = tag_named(words[1]) if words[1:] else ""
        if tag and (len(words) == 2 or "\t" in line or words != cells or words[1] in UPOS):
            found.append((words[0], tag))
        else:
            found += map(_with_trailing_tag, words[:1] if "\t" in line or words != cells else words)
    return found


def tag_named(name: str) -> str:
    """NOUN for "noun" or "n.". Empty for a name that is not known."""
    return _TAGS.get(name.lower().rstrip("."), "")


def _is_header(cells: set[str]) -> bool:
    columns = {"pos", "tag", "upos", "part of speech", "frequency", "freq"}
    return bool(cells & {"headword", "headwords"} or (cells & {"word", "lemma", "item"} and cells & columns))


def _with_trailing_tag(cell: str) -> tuple[str, str]:
    if match := _TRAILING_TAG.fullmatch(cell):
        name = match[2] or match[3] or match[4]
        # "first name" and "take part" are headwords, so a bare word counts only where it cannot be one.
        plain = match[3] and name not in (*UPOS, *_BARE_TAGS)
        if name.lower() in _TAGS and not plain:
            return match[1], _TAGS[name.lower()]
    return cell, ""


def add_headwords(
    corpus: Corpus, user: User, named: Sequence[tuple[str, str]], pasted: str = "", assignee: str = ""
) -> Added:
    """A form is listed under its lemma, unless it is `named` with its tag, as an entry names its word.

    Without a tag, a word takes that of its sketch. With one, it need not be in the corpus.
    """
    words = dict.fromkeys(read_pasted(pasted), False) | {(word, pos): bool(pos) for word, pos in named}
    if len(words) > MOST_HEADWORDS:
        raise UserError(f"The list takes up to {MOST_HEADWORDS:,} headwords. Add fewer.")
    if long := next((word for word, _ in words if len(word) > LONGEST_HEADWORD), ""):
        raise UserError(f"“{long[:40]}…” is too long for a headword. Put each word on a line of its own.")
    person, result, correct = _assignee(corpus, user, assignee), Added(), corrected(corpus)
    found = {
        correct(word): written_as(shown, word, correct(word))
        for word, shown in _looked_up(corpus, words, result)
    }
    with changing(corpus):
        listed = {(each.word, each.pos) for each in headword_list(corpus)}
        new = [
            Headword(corpus=corpus, word=word, pos=pos, shown=shown, assignee=person)
            for (word, pos), shown in found.items()
            if (word, pos) not in listed
        ]
        if len(listed) + len(new) > MOST_HEADWORDS:
            raise UserError(f"The list takes up to {MOST_HEADWORDS:,} headwords. Remove some first.")
        if Headword.objects.bulk_create(new, batch_size=2000):
            propose_listed(corpus, after=new[0].pk - 1)
    result.added, result.already_listed = len(new), len(found) - len(new)
    return result


def _looked_up(
    corpus: Corpus, words: Mapping[tuple[str, str], bool], result: Added
) -> Iterable[tuple[Word, str]]:
    """`words` says of each whether it keeps its spelling."""
    tables = open_tables(corpus, DEFAULT_DATABASE)
    vocabulary = tables.vocabulary
    for (spelling, pos), exact in words.items():
        key, found = vocabulary.key(spelling), None
        # Suggestions for a word that is not there take time, and a list may have thousands.
        if is_known(tables, spelling, pos):
            found = look_up(tables, spelling, pos, "lemma")
        if found and (not exact or found.key == key or found.head in spelled(vocabulary, spelling)):
            if found.key != key:
                result.lemmatised[spelling] = found.word
            yield (found.key, found.pos), found.word
        elif pos and key:
            yield (key, pos), spelling
        elif key:
            result.unknown.append(spelling)


def _is_editor(corpus: Corpus, user: User) -> bool:
    return (role_of(user, corpus) or 0) >= Role.EDITOR


def _assignee(corpus: Corpus, user: User, name: str) -> User | None:
    if name in ("", NOBODY):
        return None
    if name != user.username and not _is_editor(corpus, user):
        raise Forbidden("Only an editor may give a headword to someone else.")
    if person := team(corpus).filter(username=name).first():
        return person
    raise UserError(f"“{name}” is not a lexicographer or editor of this corpus. Share it with them first.")


@dataclass(frozen=True)
class Seen:
    """A headword as the one who changes it has seen it. What is left out is not compared."""

    id: int
    status: Status | None = None
    assignee: Text | None = None
    word: Text = ""  # with `pos`, what the id stood for
    pos: Tag = ""


def update_headwords(
    corpus: Corpus, user: User, seen: Sequence[Seen], status: Status | None, assignee: str | None
) -> int:
    """None leaves a field as it is. A lexicographer may take a free headword, and give their own back."""
    changes: dict[str, object] = {"changed_by": user, "changed": timezone.now()}
    changes |= {} if status is None else {"status": status}
    changes |= {} if assignee is None else {"assignee": _assignee(corpus, user, assignee)}
    reassigns = assignee is not None and not _is_editor(corpus, user)
    with changing(corpus):
        found, names = _own_rows(corpus, [each.id for each in seen]), _team_names(corpus)
        for each in seen:
            if (row := found.get(each.id)) is None:
                raise Stale("Someone has taken this headword off the list.", None)
            if each.word:
                check_words(corpus, [(row.word, row.pos)], [(each.word, each.pos)])
            _check_listing(row, holder := names[row.assignee_id], each, status, assignee)
            if reassigns and holder not in ("", user.username):
                raise Forbidden(f"“{row.shown}” is {holder}'s. Only an editor may reassign it.")
        return Headword.objects.filter(pk__in=[row.pk for row in found.values()]).update(**changes)


def _check_listing(row: Headword, holder: str, seen: Seen, status: str | None, assignee: str | None) -> None:
    if status:
        did = f"set “{row.shown}” to “{row.get_status_display()}”."
        check_seen(seen.status, row.status, status, lambda: f"{who_changed(row)} {did}")
    if assignee is not None:
        gave = f"gave “{row.shown}” to {holder or 'nobody'}."
        check_seen(seen.assignee, holder, None, lambda: f"{who_changed(row)} {gave}")


def _own_rows(corpus: Corpus, ids: list[int]) -> dict[int, Headword]:
    """For each id, the row to change. That of a corrected-away word gets a twin, as `twins` explains."""
    correct, rows = corrected(corpus), Headword.objects.filter(corpus=corpus)
    found = rows.in_bulk(ids)
    for number, row in found.items():
        if (now := correct((row.word, row.pos))) != (row.word, row.pos):
            kept = {name: getattr(row, name) for name in ("assignee", "status", "changed_by", "changed")}
            kept["shown"] = written_as(row.shown, (row.word, row.pos), now)
            found[number] = rows.get_or_create(kept, corpus=corpus, word=now[0], pos=now[1])[0]
    return found


def remove_headwords(corpus: Corpus, ids: Sequence[int]) -> int:
    """Their drafts go too. Decisions, examples and senses stay."""
    with changing(corpus):
        correct, wanted = corrected(corpus), set(ids)
        gone = {(each.word, each.pos) for each in headword_list(corpus) if each.id in wanted}
        for model in (Headword, Draft):
            rows = model.objects.filter(corpus=corpus)
            numbers = [
                pk for pk, word, pos in rows.values_list("pk", "word", "pos") if correct((word, pos)) in gone
            ]
            rows.filter(pk__in=numbers).delete()
        drop_drafted_senses(corpus)
        return len(gone)


def next_headword(corpus: Corpus, user: str, after: Word | None = None) -> Listed | None:
    """The user's next open headword, or else the next that is nobody's. The list wraps round."""
    listed = headword_list(corpus)
    at = next((at for at, each in enumerate(listed) if (each.word, each.pos) == after), None)
    following = listed if at is None else listed[at + 1 :] + listed[:at]
    waiting = (each for name in (user, "") for each in following if each.assignee == name)
    return next((each for each in waiting if each.status in OPEN), None)


def sketch_settings(corpus: Corpus, headword: Listed) -> dict[str, str] | None:
    """What keeps its sketch from opening another word, such as a form's lemma. None if nothing does."""
    usual = team_view(corpus).options
    try:
        tables = open_tables(corpus, usual.database)
        found = look_up(tables, headword.word, headword.pos, usual.unit)
    except (UnknownWord, NotBuilt):
        return {}  # The page says so, and leads on.
    vocabulary = tables.vocabulary
    unit: Unit = "form" if usual.unit == "lemma" else "lemma"
    if found.key == headword.word:
        return {}
    if found.length > 1:
        return {"unit": unit}
    own = np.array(vocabulary.find(headword.word), np.int64)
    return {"unit": unit} if headword.pos in vocabulary.tags(own[tables.frequency(unit)[own] > 0]) else None


def finish(corpus: Corpus, user: User, headword: Word) -> None:
    """Hands an open headword in for review. An editor's work needs none."""
    with changing(corpus):
        for each in headword_list(corpus, [headword]):
            if each.status in OPEN:
                status: Status = "done" if _is_editor(corpus, user) else "to-review"
                update_headwords(corpus, user, [Seen(each.id)], status, None)
