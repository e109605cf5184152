"""`collex add`, `corpora`, `limits` and `export`."""

import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from collex_site import bootstrap
from collex_site.commands import foreground, open_corpus, parallel
from collex_site.commands.output import json_option, print_json, print_table, progress_bar, tell
from corpora.base.errors import UserError

if TYPE_CHECKING:
    from corpora.intake.batches import Input
    from corpora.models import Corpus, Upload
    from corpora.parsers import ParserChoice
    from corpora.readers import ReadOptions

# Tokens. The texts of a larger corpus are compared only on demand.
_MOST_COMPARED_AT_ONCE = 2_000_000


@click.command()
@click.argument("name", metavar="CORPUS")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
@click.option("--language", help="A code or a name, such as en or German. A new corpus needs one.")
@click.option("--format", default="", help="The files' format, if their names mislead.")
@click.option("--encoding", default="", help="The files' encoding, if Collex misreads it.")
@click.option("--columns", default="", help="The columns of vertical text, such as word,tag,lemma.")
@click.option("--paragraphs", default="", help="How plain text marks its paragraphs.")
@click.option("--text-column", default="", help="The column or field that holds the text.")
@click.option("--keep-tags", is_flag=True, help="Keep tagged text as it is, without parsing it.")
@click.option("--keep-boilerplate", is_flag=True, help="Keep everything: menus, licences, code and the like.")
@click.option("--most-words", default=0, type=click.IntRange(0), help="Read only so many words of each file.")
@click.option("--bring-back", is_flag=True, help="Let texts that were removed from the corpus join it again.")
@click.option("--parser", type=click.Choice(["stanza", "spacy"]), help="A new corpus gets stanza.")
@click.option("--model", metavar="NAME|FOLDER", help="The parser's model.")
@click.option(
    "--translation",
    "translations",
    metavar="LANGUAGE[=PARSER[:MODEL]]",
    multiple=True,
    help="Put only these of the files' other languages into linked corpora. For none, write none.",
)
@click.option("--public", is_flag=True, help="Let anyone read the corpus.")
def add(
    name: str,
    paths: tuple[Path, ...],
    language: str | None,
    columns: str,
    parser: str | None,
    model: str | None,
    translations: tuple[str, ...],
    public: bool,
    **reading: Any,
) -> None:
    """Create a corpus, or add texts to one.

    A PATH is a file, a folder, an archive or a pipe. After an interruption, the same command resumes.
    Translations in the files go to linked corpora, such as CORPUS-fr.
    """
    bootstrap.start()
    from django.conf import settings

    from corpora.base.spelling import clean
    from corpora.intake.menu import words_to_parse
    from corpora.intake.translations import found_translations, in_languages, link_all, typed_translations
    from corpora.intake.uploads import use_parser
    from corpora.library.access import named
    from corpora.library.catalogue import create_corpus
    from corpora.parsers import missing_parser
    from corpora.readers import ReadOptions

    existing = named(name := " ".join(clean(name).split()))
    choice = parser_choice(existing, language, parser, model)
    options = ReadOptions(choice.language, columns=tuple(columns.replace(",", " ").split()), **reading)
    inputs = list(_inputs(paths))
    notice = missing_parser(choice, settings.MODELS_DIR)
    sizes = [(each.name, each.size) for each in inputs]
    if notice and words_to_parse(sizes, options.format, options.keep_tags):
        tell(notice)
    found = found_translations(inputs, options)
    models = typed_translations([each for each in translations if each != "none"] if translations else found)
    options = in_languages(options, [*found, *models])
    choices = [
        _translation_choice(existing, choice, *each) for each in models.items() if each[0] != choice.language
    ]
    try:
        corpus = existing or create_corpus(name, choice, None)
    except UserError:
        if (existing := named(name)) is None:  # else another command has just made it
            raise
        corpus, choice = existing, parser_choice(existing, language, parser, model)
    if parser or model:
        use_parser(corpus, choice)

    if not _read(corpus, inputs, options, choice, is_new=existing is None):
        raise UserError(
            "Nothing was imported. See above for the reasons." if inputs else "There are no files there."
        )
    others = [other for each in choices if (other := _read_translation(corpus, inputs, options, each))]
    inputs.clear()  # A pipe's copy gives its room back.
    link_all([corpus, *others])
    for each in (corpus, *others):
        if public:
            each.public = True
            each.save(update_fields=["public"])
        finish_and_report(each)
    for each in (corpus, *others):
        parallel.finish_linking(each)
    for other in others:
        parallel.report_links(corpus, other)


def _read(
    corpus: "Corpus", inputs: list["Input"], options: "ReadOptions", choice: "ParserChoice", *, is_new: bool
) -> bool:
    """Tells whether any of the texts are in the corpus now. A new corpus that has none is deleted."""
    from corpora.intake.uploads import read_now
    from corpora.jobs.running import run_next
    from corpora.library.removal import delete_corpus

    with progress_bar("Reading the files") as bar:
        upload = foreground.outlasting_restarts(partial(read_now, corpus, inputs, options, choice, bar))
    if _report(upload):
        return True
    if is_new and not corpus.texts.exists():
        delete_corpus(corpus)
    else:
        run_next(corpus.pk, ["publish"])  # It has nothing to do, and would keep the corpus busy.
    return False


def _translation_choice(
    corpus: "Corpus | None", own: "ParserChoice", language: str, typed: str
) -> "ParserChoice":
    """Unless a parser is typed, it is that of the linked corpus, or else that of `corpus`."""
    from corpora.intake.translations import present_translation

    other, (parser, _, model) = corpus and present_translation(corpus, language, None), typed.partition(":")
    return parser_choice(other, language, parser or (None if other else own.parser), model or None)


def _read_translation(
    corpus: "Corpus", inputs: list["Input"], options: "ReadOptions", choice: "ParserChoice"
) -> "Corpus | None":
    from corpora.intake.translations import new_translation, present_translation
    from corpora.intake.uploads import use_parser
    from corpora.parsers import languages

    present = present_translation(corpus, choice.language, None)
    use_parser(other := present or new_translation(corpus, choice, None), choice)
    if _read(other, inputs, replace(options, language=choice.language), choice, is_new=not present):
        return other
    tell(
        f"Nothing was imported in {languages()[choice.language]}. "
        f"A file of its own needs a name such as report.{choice.language}.txt."
    )
    return None


def finish_and_report(corpus: "Corpus") -> None:
    from django.template.defaultfilters import pluralize

    from corpora.intake.uploads import retry
    from corpora.library.catalogue import summary
    from corpora.library.duplicates import duplicates

    retry(corpus)
    status = foreground.finish(corpus.pk, corpus.jobs.filter(essential=True))
    corpus.refresh_from_db()
    if status.state == "failed" and corpus.version_id and status.activity == "Parsing":
        tell(f"Some passages could not be parsed, and were set aside. {status.message}")
    elif status.halted:
        cause = status.message or "It was cancelled."
        raise UserError(
            f"{status.activity} stopped. {cause} Nothing is lost: run this command again to go on."
        )
    size = summary(corpus)
    is_compared = size.tokens <= _MOST_COMPARED_AT_ONCE and not corpus.combined
    if is_compared and (copies := duplicates(corpus, size=0).texts):
        which = "1 text is" if copies == 1 else f"{copies:,} texts are"
        tell(f"{which} nearly the same as another. `collex duplicates` lists them, and can remove them.")
    counts = {"text": size.texts, "sentence": size.sentences, "token": size.tokens}
    click.echo(f"{size.name}: {', '.join(f'{n:,} {unit}{pluralize(n)}' for unit, n in counts.items())}")


def parser_choice(
    corpus: "Corpus | None", language: str | None, parser: str | None, model: str | None
) -> "ParserChoice":
    from django.conf import settings

    from corpora.parsers import ParserChoice, check_choice, language_code, languages

    if corpus is None and language is None:
        raise UserError("A new corpus needs its language. Add, for instance, --language en.")
    code = language_code(language) if language else corpus.language if corpus else ""
    if corpus and code != corpus.language:
        own = languages().get(corpus.language, corpus.language)
        raise UserError(
            f"The corpus “{corpus.name}” is in {own}. Put texts in another language in a new corpus, "
            "or correct this one's with `collex language`."
        )
    if model and (Path(model).is_dir() or os.sep in model):
        model = str(Path(model).expanduser().resolve())
    if model is None:
        model = corpus.model if corpus and parser in (None, corpus.parser) else ""
    choice = ParserChoice(parser or (corpus.parser if corpus else "stanza"), code, model)
    if parser or (model and (corpus is None or model != corpus.model)):
        check_choice(choice, settings.MODELS_DIR)
    return choice


def _inputs(paths: tuple[Path, ...]) -> Iterator["Input"]:
    from corpora.intake.folders import file_input, files_in
    from corpora.intake.pipes import piped_input

    for path in paths:
        if path.is_dir():
            yield from files_in(path)
        else:
            yield file_input(path.name, path) if path.is_file() else piped_input(path)


def _report(upload: "Upload") -> bool:
    """Lists what was skipped or known. Tells whether any of the texts are in the corpus now."""
    from corpora.library.field_types import questions

    files = list(upload.files.order_by("pk"))
    for file in files:
        for message in (*file.problems, *file.notes):
            tell(message)
    for question in questions(upload.corpus_id):
        tell(str(question))
    if left_out := [file.boilerplate_words for file in files if file.text_count and file.boilerplate_words]:
        tell(
            f"Left out as boilerplate: {sum(left_out):,} of the words in {len(left_out):,} of the files. "
            "To keep everything, add them again with --keep-boilerplate."
        )
    return any(file.text_count or file.repeated for file in files)


@click.command("corpora")
@json_option
def list_corpora(as_json: bool) -> None:
    """List the corpora."""
    bootstrap.start()
    from corpora.library.catalogue import summaries
    from corpora.models import Corpus

    found = summaries(Corpus.objects.all())
    if as_json:
        print_json(found)
    elif not found:
        tell("There are no corpora yet. Make one with `collex add`.")
    else:
        rows = [
            (c.name, c.language, c.state, f"{c.texts:,}", f"{c.sentences:,}", f"{c.tokens:,}") for c in found
        ]
        print_table([("name", "language", "state", "texts", "sentences", "tokens"), *rows], left=3)


@click.command()
@click.argument("name", metavar="CORPUS")
@click.option("--lines", metavar="N|all", help="The most lines that a reader gets from one query.")
@click.option(
    "--budget/--no-budget", default=None, help="Whether visitors who are not signed in have a budget of work."
)
def limits(name: str, lines: str | None, budget: bool | None) -> None:
    """Show or change a corpus's limits for readers."""
    corpus = open_corpus(name)
    from corpora.library.catalogue import set_limits, typed_lines

    set_limits(
        corpus,
        corpus.reader_lines if lines is None else typed_lines(lines),
        corpus.visitor_budget if budget is None else budget,
    )
    bound = "all" if corpus.reader_lines is None else f"up to {corpus.reader_lines:,}"
    click.echo(f"Readers get {bound} lines from a query.")
    click.echo(
        f"Visitors who are not signed in have {'a' if corpus.visitor_budget else 'no'} budget of work."
    )


@click.command()
@click.argument("name", metavar="CORPUS")
def export(name: str) -> None:
    """Write a corpus as CoNLL-U, with its texts' names and metadata."""
    corpus = open_corpus(name)
    from corpora.library.export import export_conllu

    sys.stdout.buffer.writelines(export_conllu(corpus))
