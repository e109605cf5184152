"""A publication is a copy. It refers to none of the team's work, so later work cannot show in it."""

from django.db import models
from django.utils import timezone

from corpora.models import Corpus


class Dictionary(models.Model):
    corpus = models.OneToOneField(Corpus, models.CASCADE, primary_key=True, related_name="+")
    slug = models.TextField(unique=True)  # the last part of its address
    online = models.IntegerField(null=True)  # a publication's number, unless the dictionary is withdrawn


class Publication(models.Model):
    """A dated edition. It never changes."""

    dictionary = models.ForeignKey(Dictionary, models.CASCADE, related_name="publications", db_index=False)
    number = models.IntegerField()
    published = models.DateTimeField(default=timezone.now)
    digest = models.TextField()  # of all that it holds

    title = models.TextField()
    introduction = models.TextField(blank=True)
    credits = models.TextField(blank=True)
    page_language = models.TextField()
    language = models.TextField()  # of the entries
    style = models.JSONField()
    levels = models.JSONField()  # their names, the easiest first
    are_bands = models.BooleanField()
    entries = models.IntegerField()
    words = models.BinaryField()  # a packed list of `finding.Listed`, in the order of the pages

    class Meta:
        constraints = [models.UniqueConstraint("dictionary", "number", name="one_publication_per_number")]


class WordPage(models.Model):
    publication = models.ForeignKey(Publication, models.CASCADE, related_name="pages", db_index=False)
    position = models.IntegerField()
    content = models.BinaryField()  # a packed `contents.Page`

    class Meta:
        constraints = [models.UniqueConstraint("publication", "position", name="one_page_per_position")]


class Order(models.Model):
    """An edition that a worker is to publish, or has published. The owner's next step removes it."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="+")
    front = models.JSONField()  # an `editions.Front`
    outcome = models.TextField(blank=True)
