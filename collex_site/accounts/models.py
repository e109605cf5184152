from django.conf import settings
from django.db import models
from django.utils import timezone


class SignInAttempt(models.Model):
    """A recent attempt that has not succeeded."""

    account = models.CharField(max_length=64)  # A digest, since people mistype passwords as names.
    address = models.CharField(max_length=64)
    time = models.DateTimeField(auto_now_add=True, db_index=True)


class Token(models.Model):
    """Lets a program act as its user. Only a digest of the secret is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.TextField()
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    last_used = models.DateTimeField(null=True)
