from django.db import models

from collocations.models import Build


class Thesaurus(models.Model):
    """The packed profiles of a build's lemmas, so that only one machine has to compute them."""

    build = models.OneToOneField(Build, models.CASCADE, primary_key=True, related_name="+")
    profiles = models.BinaryField()
