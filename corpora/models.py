"""What PostgreSQL keeps of a corpus."""

import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone


class Corpus(models.Model):
    name = models.TextField(unique=True)
    language = models.TextField()
    scheme = models.TextField(blank=True)  # set by the first text
    rival_schemes = models.TextField(blank=True)  # the keys of those that fit all its texts just as well
    labels = models.JSONField(default=list)  # the inventory of a scheme that Collex does not know
    parser = models.TextField(default="stanza")
    model = models.TextField(blank=True)
    # A corpus without an owner belongs to the administrators.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="corpora")
    public = models.BooleanField(default=False)
    reader_lines = models.IntegerField(null=True, default=1000)  # from one query; None lifts the bound
    visitor_budget = models.BooleanField(default=True)  # whether anonymous requests draw on one
    version = models.ForeignKey("Version", models.SET_NULL, null=True, related_name="+")
    combined = models.BooleanField(db_default=False, default=False)  # It reads its parts, and has no texts.
    created = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.name])

    @property
    def title(self) -> str:
        """The name without its owner's suffix."""
        return self.name.partition("~")[0]


class CorpusPart(models.Model):
    """One corpus in a combination."""

    combination = models.ForeignKey(Corpus, models.CASCADE, related_name="parts", db_index=False)
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="as_part")
    name = models.TextField()  # as it was when it joined, since slices and databases choose it by that
    respelled = models.JSONField(default=dict)  # its fields that the combination calls otherwise

    class Meta:
        constraints = [models.UniqueConstraint("combination", "corpus", name="each_part_once")]


class Role(models.IntegerChoices):
    """Each role may do all that the lower ones may."""

    READER = 1, "reader"
    LEXICOGRAPHER = 2, "lexicographer"
    EDITOR = 3, "editor"
    OWNER = 4, "owner"


class Membership(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.SmallIntegerField(choices=Role.choices)

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "user", name="one_role_per_corpus")]


class VisitorBudget(models.Model):
    """Somebody who is not signed in, and has lately made the server work."""

    visitor = models.TextField(primary_key=True)  # a digest of the network address
    full_at = models.DateTimeField()  # when the budget will be whole again


class Upload(models.Model):
    """Files that were added together."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="uploads")
    options = models.JSONField(default=dict)  # ReadOptions
    parser = models.TextField()
    model = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)


class Original(models.Model):
    """An uploaded file as it arrived. It is kept until a worker has read it."""

    upload = models.ForeignKey(Upload, models.CASCADE, null=True, related_name="originals")
    name = models.TextField()
    size = models.BigIntegerField()  # so far
    # Small files travel joined end to end, and are listed here as [name, start, size].
    members = models.JSONField(default=list)
    # A file that arrives in pieces has no upload until its sender adds it to a corpus.
    key = models.UUIDField(default=uuid.uuid4, db_index=True)
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    announced_size = models.BigIntegerField(default=0)
    # The sender's Upload-Metadata, in JSON. A JSON column would reorder it.
    announced_metadata = models.TextField(default="{}")
    touched = models.DateTimeField(default=timezone.now)


class OriginalBlock(models.Model):
    original = models.ForeignKey(Original, models.CASCADE, related_name="+", db_index=False)
    number = models.IntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("original", "number", name="one_block_per_number")]


class File(models.Model):
    """How one file of an upload was read."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    name = models.TextField()
    checksum = models.TextField(blank=True, db_index=True)  # of what it says, however it was saved
    opening = models.TextField(blank=True)  # a checksum of its first page, which outlasts growing
    text_count = models.IntegerField(default=0)
    repeated = models.BooleanField(default=False)  # whether some of its texts were there already
    problems = models.JSONField(default=list)
    notes = models.JSONField(default=list)  # on texts that the corpus knew
    boilerplate_words = models.BigIntegerField(db_default=0, default=0)  # that were left out

    class Meta:
        indexes = [
            models.Index("upload", "id", condition=~models.Q(problems=[]), name="files_with_problems"),
            models.Index("upload", "id", condition=~models.Q(notes=[]), name="files_with_notes"),
            models.Index(
                "upload", condition=models.Q(boilerplate_words__gt=0), name="files_with_boilerplate"
            ),
        ]


class Text(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="texts", db_index=False)
    file = models.ForeignKey(File, models.CASCADE, related_name="texts")
    number = models.IntegerField()  # within its file
    name = models.TextField()
    metadata = models.JSONField(default=dict)
    written = models.JSONField(db_default={})  # by field, a date or number as it came, and as it is stored
    # The fields that users have set, or emptied. None if the text is from before this was recorded.
    edits = models.JSONField(null=True, db_default={})
    # A removed text stays until no database is left that was built with it.
    removed = models.BooleanField(default=False)
    replaced = models.BooleanField(db_default=False)  # whether it only made way for a later self
    first_self = models.BigIntegerField(null=True)  # of a grown or mended text, the id that it first had

    class Meta:
        indexes = [
            models.Index("corpus", "id", name="texts_in_order"),
            models.Index("corpus", condition=models.Q(removed=True), name="removed_texts"),
            models.Index("corpus", condition=models.Q(first_self__isnull=False), name="later_selves"),
        ]


class MetadataField(models.Model):
    """What is known about one field of a corpus's texts."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="metadata_fields", db_index=False)
    name = models.TextField()
    kind = models.TextField(default="text")
    reading = models.TextField(blank=True)  # as a user has chosen it, or as earlier values have shown it
    doubts = models.JSONField(default=dict)  # by reading, what the values that wait for an answer would mean
    former_names = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "name", name="one_field_per_name")]


class RemovedText(models.Model):
    """Enough to keep a text out when its file is added again, and too little to read it."""

    id = models.BigIntegerField(primary_key=True)  # the text's
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="removed_texts")
    file = models.ForeignKey(File, models.CASCADE, related_name="removed_texts")
    number = models.IntegerField()
    name = models.TextField()
    fingerprint = models.BinaryField(null=True)  # taken just before the text is erased


class Chunk(models.Model):
    """Consecutive sentences: raw until they are parsed, then annotated."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="chunks")
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    parts = models.BinaryField()  # which texts it holds
    raw = models.BinaryField(null=True)
    annotation = models.BinaryField(null=True)
    characters = models.IntegerField(default=0)  # the parser's work
    parse_started = models.DateTimeField(null=True)
    parse_ended = models.DateTimeField(null=True)


class Correction(models.Model):
    """A lemma and tag that the parser gets wrong, and the right ones. Deleting the row undoes it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="corrections")
    word = models.TextField()  # in lower case, like `to_word`
    pos = models.TextField()
    to_word = models.TextField()
    to_pos = models.TextField()
    spelling = models.TextField(default="")  # `to_word` with its capitals
    # The phrases with work that it has renamed, each as the four fields above. Null until they are sought.
    phrases = models.JSONField(null=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "word", "pos", name="one_correction_per_word")]


class Dismissal(models.Model):
    """A lemma and tag that looks like the parser's mistake, but that an editor has found to be none."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="dismissals")
    word = models.TextField()  # in lower case
    pos = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "word", "pos", name="one_dismissal_per_word")]


class Respelling(models.Model):
    """A word from before the spelling rules, under which work is stored, and what it has become."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="respellings")
    word = models.TextField()
    pos = models.TextField()
    to_word = models.TextField()
    to_pos = models.TextField()
    created = models.DateTimeField()  # since when the two are one


class VersionManager(models.Manager["Version"]):
    def get_queryset(self) -> models.QuerySet["Version"]:
        return super().get_queryset().defer("contents", "corrections", "vocabulary")


class Version(models.Model):
    """A corpus at one moment. It never changes, so whatever is cached under its key stays true."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="versions")
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    language = models.TextField(db_default="")  # whose word rules its index applies
    words = models.TextField(db_default="earlier")  # one of `indexing.Words`
    texts = models.IntegerField()
    sentences = models.BigIntegerField()
    tokens = models.BigIntegerField()
    contents = models.BinaryField()
    corrections = models.JSONField(default=list)  # those that its index applies
    vocabulary = models.BinaryField(null=True)  # once it has been indexed
    # The keys of the versions whose indexes it reads. Without any, it is a segment, with an index of its own.
    segments = models.JSONField(db_default=[], default=list)
    reflexives = models.JSONField(null=True)  # the verbs that a segment takes to be so, as the first one did
    waiting = models.BooleanField(db_default=False, default=False)  # a segment that is yet to be published

    objects = VersionManager()

    class Meta:
        base_manager_name = "objects"


class Job(models.Model):
    """Work to be done. Its row is deleted in the transaction that stores its result."""

    class State(models.TextChoices):
        OPEN = "open"
        WAITING = "waiting"  # for the user to remove a cause
        CANCELLED = "cancelled"
        FAILED = "failed"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="jobs")
    kind = models.TextField()
    subject = models.BigIntegerField(default=0)  # the id of what the kind works on
    lease = models.IntegerField()  # jobs with the same lease run one at a time
    turn = models.IntegerField(default=0)  # lower turns go first
    essential = models.BooleanField(default=True)  # whether the corpus is not ready without it
    after_intake = models.BooleanField(default=False)  # whether reading and parsing must end first
    state = models.TextField(choices=State.choices, default=State.OPEN)
    run_after = models.DateTimeField(default=timezone.now)
    attempts = models.IntegerField(default=0)
    restarts = models.IntegerField(default=0)  # attempts that an end of Collex cut short, not counted above
    started = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index("turn", "id", condition=models.Q(state="open"), name="open_jobs")]


class Milestone(models.Model):
    """Something that happens once in an installation, such as adding the demo corpus."""

    name = models.TextField(primary_key=True)
