"""The `collex` program."""

import atexit
import errno
import gc
import io
import os
import pkgutil
import signal
import sys

import click

from collex_site.commands.queries import QueryCommand
from collocations.queries.catalogue import QUERIES
from corpora.base.errors import UserError

# A command's module is imported only when it is used.
COMMANDS = {
    "serve": "collex_site.commands.serving:serve",
    "worker": "collex_site.commands.serving:worker",
    "add": "collex_site.commands.corpora:add",
    "combine": "collex_site.commands.combine:combine",
    "harvest": "collex_site.commands.web:harvest",
    "web": "collex_site.commands.web:web",
    "corpora": "collex_site.commands.corpora:list_corpora",
    "limits": "collex_site.commands.corpora:limits",
    "metadata": "collex_site.commands.texts:metadata",
    "duplicates": "collex_site.commands.texts:list_duplicates",
    "language": "collex_site.commands.texts:language",
    "export": "collex_site.commands.corpora:export",
    "link": "collex_site.commands.parallel:link",
    "align": "collex_site.commands.parallel:align",
    "tmx": "collex_site.commands.parallel:tmx",
    "build": "collex_site.commands.build:build",
    "sketch": "collex_site.commands.sketch:sketch",
    "pairs": "collex_site.commands.pairs:pairs",
    "concordance": "collex_site.commands.concordance:concordance",
    "translate": "collex_site.commands.translate:translate",
    "evaluate": "collex_site.commands.evaluation:evaluate",
    "import": "collex_site.commands.dictionary:import_dictionary",
    "draft": "collex_site.commands.draft:draft",
    "senses": "collex_site.commands.senses:senses",
    "publish": "collex_site.commands.publishing:publish",
    "look-up": "collex_site.commands.publishing:look_up",
    "exercises": "collex_site.commands.exercises:exercises",
    "levels": "collex_site.commands.exercises:levels",
    "graded": "collex_site.commands.exercises:graded",
    "learn": "collex_site.commands.evaluation:learn",
    "measures": "collex_site.commands.measures:measures",
    "backup": "collex_site.commands.backup:backup",
    "restore": "collex_site.commands.backup:restore",
    "token": "collex_site.commands.tokens:token",
    "models": "collex_site.commands.models:models",
}

DISK_FULL = "The disk is full. Make room and run the command again."
INTERRUPTED = 128 + signal.SIGINT


class Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS | QUERIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            return pkgutil.resolve_name(COMMANDS[cmd_name])
        return QueryCommand(QUERIES[cmd_name]) if cmd_name in QUERIES else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        # Searching freshly imported modules for garbage would take a quarter of a short command's time.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()  # A failure to write must not wait for the interpreter's exit.
        except KeyboardInterrupt:
            click.echo("\nInterrupted. Run the command again to finish its work.", err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            # The reader, such as `head`, has seen enough, and expects no remark.
            _discard_output()
            ctx.exit(128 + signal.SIGPIPE)
        except Exception as error:
            if (message := explain(error)) is None:
                raise
            try:
                sys.stdout.flush()
            except OSError:
                _discard_output()
            raise click.ClickException(message) from error


def _discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def explain(error: Exception) -> str | None:
    """The cause and the remedy of a failure, or None if it is a fault in Collex."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs and run the command again."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}. Check the path and its permissions."
    if "psycopg" in sys.modules:
        return _explain_database_error(error)
    return None


def _explain_database_error(error: Exception) -> str | None:
    import psycopg

    from collex_site.servers import postgres

    cause = error if isinstance(error, psycopg.Error) else error.__cause__  # Django wraps them.
    if isinstance(cause, psycopg.errors.DiskFull):
        return DISK_FULL
    if not isinstance(cause, psycopg.OperationalError | psycopg.errors.InsufficientPrivilege):
        return None
    reason = str(cause).partition("\n")[0].rstrip(".")
    if postgres.is_private():
        return f"The database failed: {reason}. Run the command again; that restarts it if need be."
    return f"Cannot use the database: {reason}. Check that PostgreSQL runs and that DATABASE_URL is right."


@click.group(cls=Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="collex")
def main() -> None:
    """Word sketches from dependency-parsed corpora."""
