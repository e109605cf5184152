"""Renaming, publishing, limiting and deleting a corpus."""

from typing import Literal

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from pydantic import Field

from corpora.base.errors import UserError
from corpora.base.limits import READER_LINES
from corpora.base.options import Options, Text
from corpora.intake import menu
from corpora.intake.language import change_language
from corpora.library.catalogue import rename_corpus, set_limits, set_public, sharing_parts, typed_lines
from corpora.library.removal import delete_corpus
from corpora.library.revisions import revision_of
from corpora.library.texts import matching
from corpora.models import Corpus, Role
from corpora.parsers import language_code, languages
from corpora.sharing.invitations import open_invitations
from corpora.sharing.members import members
from corpora.web.access import WITH_FORM, corpus_view, writer
from corpora.web.addresses import Address, address
from corpora.web.frame import take_form


class SettingsForm(Options):
    """Each of the page's forms fills in its own fields."""

    name: Text | None = Field(None, title="Name")
    visibility: Literal["private", "public"] | None = Field(None, title="Who may read it")
    language: str = ""
    lines: str | None = None
    bound: bool = False
    budget: bool = False
    revision: str | None = None


@corpus_view(Role.OWNER, WITH_FORM)
def settings(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    def save(form: SettingsForm) -> Address:
        if form.visibility:
            set_public(corpus, form.visibility == "public", form.revision)
            messages.success(request, f"The corpus is {form.visibility}.")
        elif form.language:
            change_language(corpus, menu.chosen("", language_code(form.language)))
            return address("corpus", corpus.name)
        elif form.lines:
            set_limits(corpus, typed_lines(form.lines) if form.bound else None, form.budget, form.revision)
            messages.success(request, "The limits for readers are saved.")
        else:
            rename_corpus(corpus, form.name or "", writer(request))
            messages.success(request, f"The corpus is now called “{corpus.title}”.")
        return address("corpus-settings", corpus.name)

    context = {
        "saved": SettingsForm(
            name=corpus.title,
            visibility="public" if corpus.public else "private",
            lines=str(corpus.reader_lines or 1000),
            bound=bool(corpus.reader_lines),
            budget=corpus.visitor_budget,
        ),
        "revision": revision_of(sharing_parts(corpus)),
        "languages": dict(sorted(languages().items(), key=lambda language: language[1])),
        "line_range": READER_LINES,
        "members": members(corpus, request.user),
        "invitations": open_invitations(corpus),
    }
    return take_form(request, SettingsForm, save, "corpora/settings.html", context)


@corpus_view(Role.OWNER, WITH_FORM)
def delete(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    def confirm(form: SettingsForm) -> Address:
        if form.name != corpus.title:
            raise UserError("Nothing was deleted. Type the corpus's name exactly as it stands here.")
        delete_corpus(corpus)
        messages.success(request, f"The corpus “{corpus.title}” is deleted.")
        return address("home")

    context = {"texts": matching(corpus).count()}
    return take_form(request, SettingsForm, confirm, "corpora/delete.html", context)
