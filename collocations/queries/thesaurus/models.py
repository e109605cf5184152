from django.db import models

from collocations.models import Build


class Thesaurus(models.Model):
    """The packed profiles of a build's lemmas, so that only one machine has to compute them."""

    build = models.OneToOneField(Build, models.CASCADE, primary_key=True, related_name="+")
    profiles = models.BinaryField()


class EncodedWords(models.Model):
    """The encoder's vectors for a build's lemmas. They are null until a worker has made them."""

    build = models.OneToOneField(Build, models.CASCADE, primary_key=True, related_name="+")
    meanings = models.BinaryField(null=True)
