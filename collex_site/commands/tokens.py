"""`collex token`."""

import click

from collex_site import bootstrap
from corpora.base.errors import UserError


@click.command()
@click.argument("username")
@click.option("--name", default="command line", show_default=True, help="What will use the token.")
def token(username: str, name: str) -> None:
    """Make an API token for an account, and print it."""
    bootstrap.start()
    from django.contrib.auth.models import User

    from collex_site.accounts.tokens import create_token
    from corpora.base.spelling import clean

    if not (user := User.objects.filter(username=clean(username), is_active=True).first()):
        raise UserError(f"No active account is named “{username}”. Capital letters matter.")
    click.echo(create_token(user, name))
