"""Collocation databases and their tables. Other features keep their models beside their code."""

import uuid
from datetime import UTC, datetime

from django.db import models
from django.dispatch import Signal
from django.utils import timezone

from corpora.models import Corpus, Version

DEFAULT_DATABASE = "default"
NOT_YET = datetime(9000, 1, 1, tzinfo=UTC)


# Sent with `build` inside the transaction in which it begins to serve.
built = Signal()


class Database(models.Model):
    """A grammar applied to a corpus, as the user wants it. `build` is what is being served."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="databases")
    name = models.TextField()
    grammar = models.TextField()  # TOML
    preset = models.TextField(blank=True)  # empty once the grammar has been edited
    where = models.JSONField(default=dict)
    skip_repeats = models.BooleanField(default=False)  # count a repeated sentence once
    build = models.ForeignKey("Build", models.SET_NULL, null=True, related_name="+")
    # One that workers are still counting.
    next_build = models.ForeignKey("Build", models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "name", name="one_database_per_name")]


class EarlierVersion(models.Model):
    """The rules and the choice of texts that a database had before it was replaced or deleted."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="earlier_versions")
    name = models.TextField()  # DATABASE~NUMBER, which no database can be called
    grammar = models.TextField()
    where = models.JSONField(default=dict)
    skip_repeats = models.BooleanField(default=False)
    replaced = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "name", name="one_earlier_version_per_name")]


class SavedSlice(models.Model):
    """A choice of texts with a name. It holds for every database of the corpus."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="slices")
    name = models.TextField()
    where = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "name", name="one_slice_per_name")]


class BuildManager(models.Manager["Build"]):
    def get_queryset(self) -> models.QuerySet["Build"]:
        return super().get_queryset().defer("summary")


class Build(models.Model):
    """One set of co-occurrence tables. Its counts never change, so whatever is cached for it stays true."""

    # A build outlives its database, as it does its successor's start, so that no request loses its tables.
    database = models.ForeignKey(Database, models.SET_NULL, null=True, related_name="builds")
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="builds")
    version = models.ForeignKey(Version, models.RESTRICT, related_name="builds")
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    grammar = models.TextField()
    selection = models.TextField()  # a checksum of which sentences were counted
    tokens = models.BigIntegerField(default=0)
    pairs = models.BigIntegerField(null=True)  # distinct pairs of lemmas; in several layers, known only later
    layers = models.ManyToManyField("Layer", related_name="builds")  # It is their sum.
    summary = models.BinaryField(null=True)
    created = models.DateTimeField(default=timezone.now)
    retired = models.DateTimeField(null=True)  # null only while it serves, and NOT_YET before

    objects = BuildManager()

    class Meta:
        base_manager_name = "objects"


class LayerManager(models.Manager["Layer"]):
    def get_queryset(self) -> models.QuerySet["Layer"]:
        return super().get_queryset().defer("summary", "vocabulary", "lemma_totals", "form_totals")


class Layer(models.Model):
    """The counts of some texts, by one grammar. It names its own words, and so outlives any version."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="layers")
    sign = models.SmallIntegerField(default=1)  # -1 for texts that were removed
    matches = models.BigIntegerField(default=0)
    cells = models.BigIntegerField(default=0)  # of lemmas
    summary = models.BinaryField(null=True)
    vocabulary = models.BinaryField(null=True)
    lemma_totals = models.BinaryField(null=True)
    form_totals = models.BinaryField(null=True)
    merging_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="sources")
    created = models.DateTimeField(default=timezone.now)

    objects = LayerManager()

    class Meta:
        base_manager_name = "objects"


class Block(models.Model):
    """The co-occurrences of a run of words, from `first_slot` up to the next block's."""

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="+", db_index=False)
    unit = models.SmallIntegerField()
    first_slot = models.IntegerField()
    # Most pairs are rare, and most requests hide them, so they are fetched only when asked for.
    frequent = models.BinaryField()
    rare = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("layer", "unit", "first_slot", name="one_block_per_slot")]


class EarlierBlock(models.Model):
    """Of a build from before there were layers. It holds whole cells, and serves until the next build."""

    build = models.ForeignKey(Build, models.CASCADE, related_name="+", db_index=False)
    unit = models.SmallIntegerField()
    first_word = models.IntegerField()
    frequent = models.BinaryField()
    rare = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("build", "unit", "first_word", name="one_block_per_word")]


class Uncounted(models.Model):
    """Some texts that a build still lacks, or still has although they were removed."""

    build = models.ForeignKey(Build, models.CASCADE, related_name="uncounted")
    sign = models.SmallIntegerField()
    texts = models.BinaryField()  # their numbers in the index: for removed ones, that of the served build
    share = models.FloatField()  # of the work, up to and with these


class Unmerged(models.Model):
    """A run of words that a layer still has to get from its sources."""

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="unmerged")
    unit = models.SmallIntegerField()
    first_word = models.IntegerField()
    end_word = models.IntegerField()
