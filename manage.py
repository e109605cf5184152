#!/usr/bin/env python
"""Django's commands, on Collex's database."""

import sys

from django.core.management import execute_from_command_line

from collex_site import bootstrap
from corpora.base.errors import UserError

WITHOUT_DATABASE = {"help", "--help", "-h", "version", "--version", "diffsettings", "findstatic"}
# These look at the schema as it is. The others find it up to date.
ABOUT_SCHEMA = {"check", "dbshell", "makemigrations", "migrate", "showmigrations", "sqlmigrate"}


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    try:
        if command in WITHOUT_DATABASE or (command == "check" and "--database" not in " ".join(sys.argv)):
            bootstrap.configure()
        else:
            bootstrap.start(migrate=command not in ABOUT_SCHEMA)
        execute_from_command_line()
    except UserError as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
