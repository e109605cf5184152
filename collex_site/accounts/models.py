from django.db import models


class SignInAttempt(models.Model):
    """A recent attempt that has not succeeded."""

    account = models.CharField(max_length=64)  # A digest, since people mistype passwords as names.
    address = models.CharField(max_length=64)
    time = models.DateTimeField(auto_now_add=True, db_index=True)
