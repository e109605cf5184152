"""A command for each kind of query, with an option for each field of its options."""

from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

import click

from collex_site import bootstrap
from collex_site.commands import open_corpus
from collex_site.commands.output import print_json, print_sheet
from collocations.queries.catalogue import Query, as_json

if TYPE_CHECKING:
    from collocations.queries.sources import Source


class QueryCommand(click.Command):
    """It writes CSV, or JSON. A command with more to say overrides `show`."""

    def __init__(self, query: Query) -> None:
        super().__init__(query.name, help=query.summary, callback=self._run)
        self.query = query

    @cached_property
    def _parameters(self) -> list[click.Parameter]:
        bootstrap.configure()
        own = [_parameter(name, field) for name, field in self.query.options.model_fields.items()]
        in_json = click.Option(["--json", "as_json"], is_flag=True, help="Print JSON.")
        return [click.Argument(["corpus"]), *own, in_json]

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        self.params = self._parameters
        return super().get_params(ctx)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """The last argument may be a word that begins with a dash, as the suffix -hood does."""
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        takes_value = {name: not option.is_flag for option in options for name in option.opts}
        for at, (before, arg) in enumerate(pairwise(["", *args])):
            dashed = arg.startswith("-") and not arg.startswith("--") and arg not in takes_value
            if dashed and not takes_value.get(before) and "--" not in args:
                return super().parse_args(ctx, [*args[:at], *args[at + 1 :], "--", arg])
        return super().parse_args(ctx, args)

    def _run(self, corpus: str, as_json: bool, **given: Any) -> None:
        found = open_corpus(corpus)
        from collocations.queries.sources import Source

        options: Any = self.query.options.of(given)
        self.show(Source.of(found, options), options, in_json=as_json)

    def show(self, source: "Source", options: Any, *, in_json: bool) -> None:
        if in_json:
            print_json(as_json(self.query.run(source, options)))
        else:
            print_sheet(self.query.sheet(source, options))


def _parameter(name: str, field: Any) -> click.Parameter:
    """Values stay text, so that the options judge them as they judge a form's."""
    if field.is_required():
        return click.Argument([name])
    kind, default = field.annotation, field.default
    value = "N" if kind in (int, int | None) else "KEY=VALUE" if name.endswith("where") else None
    return click.Option(
        [f"--{name.replace('_', '-')}"],
        default=None,
        is_flag=kind is bool or None,
        multiple=get_origin(kind) is list,
        metavar="|".join(get_args(kind)) if get_origin(kind) is Literal else value,
        help=f"{field.description or ''}{f'  [default: {default}]' if default else ''}",
    )
