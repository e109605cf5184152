"""The page on which the owner publishes the finished entries."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from pydantic import Field

from collocations.learners.publishing import editions, orders
from collocations.learners.publishing.compiling import finished, quoting_removed_texts
from collocations.learners.speech import page_languages
from collocations.web.learners.dictionary import site_download
from corpora.base.limits import CACHED_SECONDS
from corpora.base.options import Count, Options, Text
from corpora.models import Corpus, Role
from corpora.web.access import WITH_FORM, corpus_button, corpus_view
from corpora.web.addresses import address, public_address
from corpora.web.frame import show, take_form


class Choice(Options):
    edition: Count | None = Field(None, description="By default the one that is online, or else the latest.")
    level: Text = Field("", description="Only what fits this level.")


@corpus_view(Role.OWNER, WITH_FORM)
def publishing(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    def publish(front: editions.Front) -> None:
        if outcome := orders.publish_or_order(corpus, front):
            messages.success(request, outcome.message)

    ordered = orders.ordered(corpus)
    if ordered and ordered.status.busy and request.method != "POST":
        return show(request, "entries/publishing.html", {"ordered": ordered, "is_waiting": True})
    dictionary, saved = editions.dictionary_of(corpus), editions.front_of(corpus)
    context = {
        "dictionary": dictionary,
        "url": dictionary and public_address(request, address("dictionary", dictionary.slug)),
        "publications": editions.publications(corpus),
        "ordered": ordered,
        "saved": ordered.front if ordered else saved,
        "revision": saved.revision,
        "languages": page_languages(),
        "finished": len(finished(corpus)),
        "quoting": quoting_removed_texts(corpus),
    }
    return take_form(request, editions.Front, publish, "entries/publishing.html", context)


@corpus_button(Role.OWNER, then="entries-publishing")
def change_online(request: HttpRequest, corpus: Corpus) -> str:
    if "stop" in request.POST:
        editions.call_off(corpus)
        return "No edition is under way any more."
    if number := Choice.of(request.POST).edition:
        editions.put_online(corpus, number)
        return f"Edition {number} is online."
    editions.withdraw(corpus)
    return f"The dictionary is withdrawn. Kept copies expire within {CACHED_SECONDS} seconds."


@corpus_view(Role.OWNER)
def site(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    choice = Choice.of(request.GET)
    return site_download(editions.kept_edition(corpus, choice.edition), choice.level)
