"""The manual: the Markdown files in docs/, as pages."""

import re

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin

FOLDER = settings.BASE_DIR / "docs"

# By the name of a page's address. One that is not here goes by its beginning: "lab-run" by "lab".
SECTIONS = {
    "home": "tutorial",
    "login": "team#signing-in",
    "password_change": "team#signing-in",
    "password_reset": "team#signing-in",
    "setup": "team#signing-in",
    "invitation": "team#inviting-people",
    "people": "team#administrators",
    "tokens": "api#tokens",
    "api-reference": "api",
    "new-corpus": "corpora#making-a-corpus",
    "corpus": "corpora",
    "corpus-add": "corpora#adding-texts",
    "corpus-report": "corpora#while-collex-works",
    "corpus-metadata": "corpora#changing-metadata",
    "corpus-text": "corpora#changing-metadata",
    "corpus-repeats": "corpora#finding-repeated-sentences",
    "corpus-duplicates": "corpora#removing-near-duplicates",
    "corpus-settings": "corpora#renaming-and-deleting",
    "corpus-delete": "corpora#renaming-and-deleting",
    "new-harvest": "web",
    "harvests": "web",
    "web-sketch": "web#collocates-from-the-web",
    "harvest": "web#choosing-pages",
    "web-access": "web#switching-web-access-on",
    "sketch": "sketches",
    "sketch-scores": "measures",
    "patterns": "usage#the-headwords-patterns",
    "longer": "usage#longer-collocations",
    "concordance": "concordance",
    "concordance-collocates": "concordance#finding-the-words-nearby",
    "concordance-spread": "concordance#seeing-where-the-hits-are",
    "concordance-settings": "concordance#getting-better-examples",
    "difference": "comparing#telling-two-words-apart",
    "thesaurus": "comparing#finding-similar-words",
    "senses": "senses",
    "words": "comparing#listing-words",
    "ngrams": "comparing#listing-n-grams",
    "terms": "terms",
    "pairs": "comparing#listing-the-strongest-pairs",
    "trends": "trends",
    "timeline": "trends#following-one-word",
    "translate": "translations#finding-an-equivalent",
    "bilingual": "translations#the-bilingual-sketch",
    "concordance-translations": "translations#reading-sentences-side-by-side",
    "corpus-parallel": "parallel",
    "new-combination": "corpora#combining-corpora",
    "corpus-parts": "corpora#combining-corpora",
    "diagram": "comparing#making-pictures",
    "expectation": "comparing#making-pictures",
    "databases": "databases",
    "databases-edit": "databases#changing-types-and-rules",
    "entries": "entries#listing-headwords",
    "entries-entry": "entries#arranging-the-entry",
    "entries-style": "exports#setting-the-house-style",
    "entries-edition": "importing",
    "entries-import": "importing",
    "entries-publishing": "publishing",
    "entries-review": "entries#settling-differences",
    "exercises": "teaching#making-exercises",
    "sets": "teaching#sharing-a-set",
    "levels": "teaching#levels",
    "graded": "teaching#graded-lists",
    "lab": "evaluation",
    "team": "team",
    "team-views": "team#saved-views",
    "team-corrections": "team#correcting-the-parser",
}


def help_address(request: HttpRequest | None) -> str:
    """What the manual says about the requested page."""
    name = (request and request.resolver_match and request.resolver_match.url_name) or ""
    while name and name not in SECTIONS:
        name = name.rpartition("-")[0]
    return reverse("manual") + SECTIONS.get(name, "")


class _Markdown(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return super().normalizeLink(re.sub(r"^([\w-]+)\.md\b", r"\1", url))


_MARKDOWN = _Markdown("js-default").use(anchors_plugin, max_level=4)  # It has tables, and escapes HTML.


def _headings(tokens: list[Token], tag: str) -> dict[object, str]:
    return {
        token.attrs["id"]: "".join(part.content for part in tokens[at + 1].children or ())
        for at, token in enumerate(tokens)
        if (token.type, token.tag) == ("heading_open", tag)
    }


@require_safe
def page(request: HttpRequest, name: str = "tutorial") -> HttpResponseBase:
    files = {path.name.removesuffix(".md"): path for path in FOLDER.iterdir() if path.is_file()}
    if not (path := files.get(name)):
        raise Http404
    if path.suffix != ".md":
        return FileResponse(path.open("rb"))
    tokens = _MARKDOWN.parse(path.read_text("utf-8"))
    for token in tokens:
        if token.attrs.pop("style", "") == "text-align:right":  # The security policy forbids inline styles.
            token.attrs["class"] = "number"
    context = {
        "title": next(iter(_headings(tokens, "h1").values()), name),
        "sections": _headings(tokens, "h2"),
        "text": _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}),
        "contents": _MARKDOWN.render(files["contents"].read_text("utf-8").partition("\n")[2]),
    }
    return render(request, "manual.html", context)
