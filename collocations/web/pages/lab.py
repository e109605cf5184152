"""The lab's front page: gold lists, starting a comparison, and the learned ranking."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from collocations.evaluation import gold_lists, rankers, runs
from collocations.evaluation.gold import Gold
from collocations.evaluation.learning import FEWEST_LISTS, FOLDS
from collocations.evaluation.options import ComparisonForm, Teaching
from collocations.models import DEFAULT_DATABASE
from collocations.queries.sources import comparable_sources
from corpora.base.errors import UserError
from corpora.models import Corpus, Role
from corpora.web.access import WITH_FORM, corpus_button, corpus_view
from corpora.web.addresses import Address, address
from corpora.web.downloads import download
from corpora.web.frame import show, take_form
from corpora.web.paging import Listing

_FIRST_CHOICE = {
    "databases": [DEFAULT_DATABASE],
    "units": ["lemma"],
    "measures": ["frequency", "t-score", "log-likelihood", "log-dice", "mi3", "mi"],
    "counting": ["tokens", "spread"],
}


@corpus_view(Role.LEXICOGRAPHER, WITH_FORM)
def lab(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    def start(form: ComparisonForm) -> Address:
        gold_list = gold_lists.existing_gold_list(corpus, form.gold)
        return address(
            "lab-run", corpus.name, runs.start_run(corpus, request.user, gold_list, form.grid()).pk
        )

    uploaded, sources = list(gold_lists.gold_lists_of(corpus)), comparable_sources(request.user, corpus)
    context = {
        "gold_lists": uploaded,
        "runs": [(run, runs.run_status(run)) for run in runs.readable_runs(request.user, corpus)],
        "sources": [database if name == corpus.name else f"{name}/{database}" for name, database in sources],
        "rankers": rankers.states_of(corpus),
        "folds": FOLDS,
        "fewest_lists": FEWEST_LISTS,
    }
    if request.method != "POST":
        context["typed"] = ComparisonForm.of(_FIRST_CHOICE | {"gold": uploaded[0].pk if uploaded else None})
    return take_form(request, ComparisonForm, start, "lab/lab.html", context)


@corpus_view(Role.LEXICOGRAPHER)
def ranker_list(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    return show(request, "lab/rankers.html", {"rankers": rankers.states_of(corpus)})


@corpus_button(Role.LEXICOGRAPHER, then="lab")
def upload(request: HttpRequest, corpus: Corpus) -> str:
    if not (file := request.FILES.get("file")):
        raise UserError("No file was chosen. Choose a CSV or XLSX file.")
    saved, kept_as = gold_lists.save_gold_list(corpus, file.name or "", file)
    skipped = Gold.unpacked(saved.rows).skipped
    first = "".join(f" Line {row.line} is left out: {why}." for row, why in skipped[:3])
    more = f" So are {len(skipped) - 3:,} more rows, which a comparison lists." * (len(skipped) > 3)
    kept = f" The list that had this name is kept as “{kept_as}”." if kept_as else ""
    return f"{saved.name} has {saved.pairs:,} pair{'s' * (saved.pairs > 1)}.{kept}{first}{more}"


@corpus_view(Role.LEXICOGRAPHER)
def download_gold_list(request: HttpRequest, corpus: Corpus, number: int) -> HttpResponseBase:
    found = get_object_or_404(gold_lists.gold_lists_of(corpus), pk=number)
    return download(Listing.of(request.GET).download or "xlsx", gold_lists.gold_sheet(found))


@corpus_button(Role.EDITOR, then="lab")
def delete_gold_list(request: HttpRequest, corpus: Corpus, number: int) -> str:
    gold_lists.delete_gold_list(get_object_or_404(gold_lists.gold_lists_of(corpus), pk=number))
    return "The gold list is deleted."


@corpus_button(Role.LEXICOGRAPHER, then="lab")
def delete_run(request: HttpRequest, corpus: Corpus, number: int) -> str:
    runs.delete_run(request.user, runs.readable_run(request.user, corpus, number))
    return "The comparison is deleted."


@corpus_button(Role.EDITOR, then="lab")
def train(request: HttpRequest, corpus: Corpus) -> str:
    options = Teaching.of(request.POST)
    rankers.teach(corpus, options.database, options.unit, gold_lists.existing_gold_list(corpus, options.gold))
    return "Training has begun. You may leave this page."


@corpus_button(Role.EDITOR, then="lab")
def forget(request: HttpRequest, corpus: Corpus, number: int) -> str:
    rankers.forget(get_object_or_404(rankers.rankers_of(corpus), pk=number))
    return "The learned ranking is removed."
