"""A team's work on a corpus. Words are lower-case spellings and tags, as they were when it was done.

Nothing here refers to a database, a text or a word id, so all of it outlives them.
"""

from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from corpora.models import Corpus


class OfHeadword(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="%(class)ss", db_index=False)
    word = models.TextField()
    pos = models.TextField()
    shown = models.TextField()  # the headword as it is written

    class Meta:
        abstract = True


class Edited(models.Model):
    """Who changed it last, so that a stale edit can be told what happened."""

    changed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    changed = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class Kept(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(removed=False)


class Removable(Edited):
    """A removed row stays. So it can be brought back, and hides its twins and what a draft proposes."""

    removed = models.BooleanField(default=False)

    objects = Kept()
    with_removed = models.Manager()  # noqa: DJ012 - The first is the default.

    class Meta:
        abstract = True


class Headword(OfHeadword, Edited):
    """A word on the team's list. The list is in the order of the ids."""

    class Status(models.TextChoices):
        TO_DO = "to-do", "to do"
        IN_PROGRESS = "in-progress", "in progress"
        TO_REVIEW = "to-review", "to review"
        DONE = "done", "done"

    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    status = models.TextField(choices=Status.choices, default=Status.TO_DO)

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "word", "pos", name="one_listing_per_headword")]


class Sense(OfHeadword, Removable):
    label = models.TextField()
    position = models.IntegerField()
    copy_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # see `twins`
    uses = models.JSONField(null=True)  # see `sorting.Sense`. Null for one that was added by hand.
    drafted = models.BooleanField(
        default=False, db_default=False
    )  # It goes with its draft, unless it is used.

    class Meta:
        indexes = [models.Index("corpus", "word", "pos", name="senses_of_a_headword")]


class Candidate(OfHeadword, Edited):
    """A collocation that someone has looked at. `keys.Key` explains the fields that name it."""

    type = models.TextField()
    role = models.TextField()
    preposition = models.TextField(blank=True)
    collocate = models.TextField()
    collocate_pos = models.TextField()
    chain = models.JSONField(default=list)

    # As the corpus had them when the candidate was first judged.
    collocate_shown = models.TextField()
    heading = models.TextField()
    rank = models.SmallIntegerField()  # of its type in the grammar
    default_wording = models.TextField()
    cofreq = models.BigIntegerField(null=True)
    by_hand = models.BooleanField(default=False)  # The corpus had no row for it.
    from_web = models.BooleanField(default=False, db_default=False)  # but a look on the web had
    habits = models.JSONField(default=list, db_default=[])  # its labels, until it has `Remarks`

    # A pair has a further row for each further sense that it stands in. Only the first, 0, is judged.
    repeat = models.BigIntegerField(default=0, db_default=0)

    wording = models.TextField(blank=True)
    sense = models.ForeignKey(Sense, models.SET_NULL, null=True, related_name="+")
    guessed = models.BooleanField(default=False, db_default=False)  # Nobody has chosen its sense.
    group = models.TextField(blank=True)  # takes the place of `heading`
    position = models.IntegerField(null=True)
    dropped = models.BooleanField(default=False, db_default=False)  # from this sense, but not from all
    placed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    placed = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index("corpus", "word", "pos", name="candidates_of_a_headword")]


class Judgement(models.Model):
    """Each person's latest counts, as does the latest settlement. So deleting a row undoes it."""

    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="judgements")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    verdict = models.TextField(blank=True)  # accept, reject, or empty for none
    comment = models.TextField(blank=True)
    settles = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)


class TermJudgement(models.Model):
    """As a `Judgement`. A term goes by the lower-case text of one of its variants."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+", db_index=False)
    term = models.TextField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    verdict = models.TextField(blank=True)
    comment = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index("corpus", "term", name="judgements_of_a_term")]


class Example(Removable):
    """A copy of a sentence. Marks are pairs of offsets in code points."""

    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="examples")
    original = models.TextField()
    original_marks = models.JSONField()
    text = models.TextField()  # the original, or what is left of it
    marks = models.JSONField()
    headword_mark = models.SmallIntegerField(null=True)  # which of the marks it is
    source = models.TextField(blank=True)
    typed = models.BooleanField(default=False)  # by a person, so the corpus is not its source
    drafted = models.BooleanField(default=False, db_default=False)  # accepted with its group, and not singly
    translations = models.JSONField(default=dict, db_default={})  # see `translations`


class Remarks(OfHeadword, Edited):
    """About a sense, a collocation or else the entry. An edit is a new row, which names those it replaces."""

    sense = models.ForeignKey(Sense, models.CASCADE, null=True, related_name="+")
    candidate = models.ForeignKey(Candidate, models.CASCADE, null=True, related_name="+")
    labels = models.JSONField(default=list)  # keys in `HouseStyle.labels`
    note = models.TextField(blank=True)
    see = models.JSONField(default=list)  # headwords: each as it is written, in lower case, and its tag
    definition = models.TextField(blank=True)  # of a sense
    translations = models.JSONField(null=True)  # Until somebody says what they are, a draft's hold.
    replaces = models.JSONField(default=list)

    class Meta:
        indexes = [models.Index("corpus", "word", "pos", name="remarks_of_a_headword")]


class HouseStyle(models.Model):
    corpus = models.OneToOneField(Corpus, models.CASCADE, primary_key=True, related_name="+")
    labels = models.JSONField(null=True)  # pairs of a key and a name; see `labels`
    settings = models.JSONField(default=dict)  # where they differ from `style.Style`'s defaults


class Draft(OfHeadword):
    """Collocations and examples that Collex proposes. They are nobody's decision."""

    collocations = models.JSONField()
    undivided = models.BooleanField(default=False, db_default=False)  # It waits for its senses.
    translations = models.JSONField(default=dict, db_default={})  # by a sense's id, or "" for the entry
    translated_from = models.JSONField(default=dict, db_default={})  # per language, a corpus's id or null
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index("corpus", "word", "pos", name="draft_of_a_headword")]


class SenseEdit(models.Model):
    """Kept for a while, for Undo."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    word = models.TextField()
    pos = models.TextField()
    changes = models.JSONField()  # each a model, an id, and some fields before and after
    created = models.DateTimeField(default=timezone.now)


class Edition(models.Model):
    """A dictionary's file. What its import has stored was `changed` or `created` at the time `imported`."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    name = models.TextField()
    file = models.BinaryField(default=b"")  # compressed, until it is imported
    report = models.JSONField(null=True)
    notes = models.JSONField(default=list)  # the report's
    headwords = models.JSONField(default=list)
    imported = models.DateTimeField(null=True)


class Printed(models.Model):
    """That an imported dictionary has a collocation."""

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="+")
    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="+")


class Finding(models.Model):
    """A collocation that the imported dictionaries lack, or the corpus. A job makes them all anew."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+", db_index=False)
    kind = models.TextField()
    shown = models.TextField()
    uses = models.BigIntegerField()  # of the headword
    key = models.JSONField()
    wording = models.TextField()
    cofreq = models.BigIntegerField()
    weight = models.FloatField()

    class Meta:
        indexes = [models.Index("corpus", "kind", models.F("weight").desc(), "id", name="findings_in_order")]
