"""Limits how fast passwords can be guessed."""

from datetime import timedelta

from django.db.models import Count, Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from collex_site.accounts.models import SignInAttempt
from collex_site.metering import address_of

MINUTES = 15
# The tightest limit needs both to match, so that one stranger cannot lock a colleague out.
LIMITS = {"same_both": 10, "same_address": 50, "same_account": 100}


def allow(request: HttpRequest, username: str) -> bool:
    """Counts an attempt before its password is checked, so that parallel guesses count too."""
    SignInAttempt.objects.filter(time__lt=timezone.now() - timedelta(minutes=MINUTES)).delete()
    attempt = SignInAttempt.objects.create(account=_digest(username), address=address_of(request))
    account, address = Q(account=attempt.account), Q(address=attempt.address)
    counts = SignInAttempt.objects.aggregate(
        same_both=Count("pk", filter=account & address),
        same_address=Count("pk", filter=address),
        same_account=Count("pk", filter=account),
    )
    if all(counts[name] <= limit for name, limit in LIMITS.items()):
        return True
    attempt.delete()  # Trying again does not prolong the wait.
    return False


def forgive(request: HttpRequest, username: str) -> None:
    SignInAttempt.objects.filter(account=_digest(username), address=address_of(request)).delete()


def _digest(username: str) -> str:
    return salted_hmac("sign-in", username, algorithm="sha256").hexdigest()
