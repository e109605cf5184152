"""A team's work in the API. Collex's own pages save through it too."""

from ninja import Router

from collocations.web.api.entries import deciding, entries, headwords

router = Router()
for _module in (deciding, entries, headwords):
    router.add_router("", _module.router)
