from django.db import models
from django.utils import timezone

from corpora.models import Corpus

LOOK = "word"  # the kind of harvest that is a look on the web


class WebAccess(models.Model):
    """What an administrator has set. There is at most one row."""

    enabled = models.BooleanField(default=False)
    service = models.TextField(default="mediawiki")  # a key of `search.SERVICES`
    mediawiki = models.TextField(default="https://{language}.wikipedia.org/w/api.php")
    searxng = models.TextField(blank=True)
    brave = models.TextField(default="https://api.search.brave.com/res/v1/web/search")
    intranet = models.JSONField(default=list)
    contact = models.TextField(blank=True)  # for the user agent


class ServiceKey(models.Model):
    """It has a table of its own, which backups leave empty."""

    service = models.TextField(primary_key=True)
    key = models.TextField()


class KnownHost(models.Model):
    """A `fetcher.Host`, between jobs."""

    origin = models.TextField(primary_key=True)
    ready_at = models.FloatField()
    robots = models.TextField(blank=True)
    robots_at = models.FloatField()


class Harvest(models.Model):
    """Pages that are gathered for a corpus in one way."""

    class State(models.TextChoices):
        FETCHING = "fetching"
        STOPPED = "stopped"  # by a user or a failure, and can go on
        FETCHED = "fetched"  # A feed waits for its next time, and the others for a user's choice.
        ADDED = "added"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="harvests")
    kind = models.TextField()  # a key of `finding.KINDS`
    lines = models.JSONField(default=list)  # the addresses or the seed words
    size = models.IntegerField()  # to stop at: words of Wikipedia, or else pages
    hours = models.IntegerField(default=0)  # between two looks at a feed
    review = models.BooleanField(default=True)  # whether a user sees the pages before they are added
    state = models.TextField(choices=State.choices, default=State.FETCHING)
    message = models.TextField(blank=True)
    cursor = models.JSONField(default=dict)  # how far the finding has come
    seconds = models.FloatField(default=0)  # that it has taken since it was started
    started = models.DateTimeField(default=timezone.now)  # or resumed


class Page(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        KEPT = "kept"
        UNTICKED = "unticked"
        ADDED = "added"
        SKIPPED = "skipped"

    harvest = models.ForeignKey(Harvest, models.CASCADE, related_name="pages", db_index=False)
    url = models.TextField()  # as it was found
    state = models.TextField(choices=State.choices, default=State.WAITING)
    is_list = models.BooleanField(default=False)  # a sitemap or a feed
    tries = models.IntegerField(default=0)
    reason = models.TextField(blank=True)  # why it is skipped, or has to be tried again
    metadata = models.JSONField(default=dict)  # its text's
    words = models.IntegerField(default=0)
    text = models.TextField(blank=True)  # until it is added. While it waits, what its feed gave of it.
    signature = models.BinaryField(null=True)  # to know its near-duplicates by
    sentences = models.TextField(
        blank=True, db_default="", default=""
    )  # in a look: those with the word, parsed

    class Meta:
        constraints = [models.UniqueConstraint("harvest", "url", name="one_page_per_address")]
        indexes = [models.Index("harvest", "state", name="pages_by_state")]
