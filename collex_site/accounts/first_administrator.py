"""The one-time link that creates the first administrator."""

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from collex_site.kept_secrets import forget_secret, secret

TOKEN_FILE = "setup-token"


def is_needed() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def link_path() -> str | None:
    """None once there is an administrator."""
    if not is_needed():
        forget_secret(TOKEN_FILE)
        return None
    return reverse("setup", args=[secret(TOKEN_FILE)])


def is_valid(token: str) -> bool:
    path = link_path()
    return path is not None and constant_time_compare(path, reverse("setup", args=[token]))


def appoint(user: User, token: str) -> bool:
    """Saves the new user as administrator, unless someone else has used the link meanwhile."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"LOCK TABLE {User._meta.db_table} IN SHARE ROW EXCLUSIVE MODE")
        if not is_valid(token):
            return False
        user.is_superuser = user.is_staff = True
        user.save()
    forget_secret(TOKEN_FILE)
    return True
