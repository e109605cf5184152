"""The list of corpora."""

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse

from corpora import demo
from corpora.jobs.status import corpus_status
from corpora.library.access import closed_combinations, visible_corpora
from corpora.web.frame import show
from corpora.web.pages.harvests import offer


def home(request: HttpRequest) -> HttpResponse:
    corpora = sorted(visible_corpora(request.user), key=lambda corpus: corpus.name.lower())
    listed, sample = [(corpus, corpus_status(corpus)) for corpus in corpora], demo.demo_among(corpora)
    context = {
        "corpora": listed,
        "busy": any(status.busy for _, status in listed),
        "closed": closed_combinations(request.user),
        "demo": sample,
        "headwords": demo.HEADWORDS,
        "welcome": all(sample and corpus.name in demo.CORPORA for corpus in corpora),
        "unclaimed": not request.user.is_authenticated and not User.objects.exists(),
    }
    context["starter"] = context["welcome"] and request.user.is_authenticated and offer()
    return show(request, "corpora/home.html", context)
