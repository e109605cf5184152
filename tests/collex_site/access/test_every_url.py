"""Every URL, by every method, as a stranger, as outsiders and in each role."""

from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User

from collocations.databases.definitions import preset_for, save_database
from collocations.queries.options import SketchOptions
from collocations.saved_views.saving import save_view
from corpora.library.catalogue import set_public
from corpora.models import Corpus, Membership, Role
from tests.collex_site.access.rules import (
    ADMINISTRATOR,
    ANYONE,
    KEY,
    LINK,
    ONES_OWN,
    PUBLIC,
    RULES,
    SIGNED_IN,
)
from tests.collex_site.access.support import TEXTS, made_things, publish_rain
from tests.collex_site.access.walk import METHODS, ROW, Visitor, parameter_names, routes
from tests.support.corpus import make_corpus, run_jobs

pytestmark = pytest.mark.slow


PRIVATE, MISSING = "classified", "fabricated"
SECRETS = (PRIVATE, "zeppelin", "dossier", "covert", "hushed", "insider")  # of which only it has any
NAMING_ANOTHER = ("against", "copy", "copy_of", "databases", "database", "view")


def test_every_url_has_a_rule():
    assert [route for route in routes() if route not in RULES] == [], (
        "State its rule in tests/collex_site/access/rules.py."
    )
    assert RULES.keys() - routes() == set(), "These URLs are gone."


@pytest.fixture
def world(transactional_db):
    users = {role: User.objects.create_user(f"insider-{role.label}") for role in Role}
    texts = TEXTS.replace("light", "zeppelin").replace("forecast", "dossier")
    private = make_corpus(texts, "first", owner=users[Role.OWNER], public=False)
    for role in (Role.READER, Role.LEXICOGRAPHER, Role.EDITOR):
        Membership.objects.create(corpus=private, user=users[role], role=role)
    publish_rain(private, users[Role.EDITOR])
    ids = made_things(private, users[Role.EDITOR], "zeppelin")
    save_database(private, "covert", preset_for(private, "default"))
    outsider = User.objects.create_user("outsider")
    own = make_corpus(TEXTS, "own", owner=outsider, public=False)
    run_jobs()
    save_view(private, "hushed", SketchOptions(word=""), {}, default=False)
    Corpus.objects.filter(pk=private.pk).update(name=PRIVATE)
    team = {role: Visitor(user) for role, user in users.items()}
    return SimpleNamespace(
        private=private,
        own=own,
        ids=ids,
        team=team,
        stranger=Visitor(),
        outsider=Visitor(outsider),
        administrator=Visitor(User.objects.create_superuser("administrator")),
    )


def rule_for(route, method):
    rule = RULES[route]
    return rule[method != "GET"] if isinstance(rule, tuple) else rule


def is_refusal(answer):
    return answer.status in (401, 403) or answer.location.startswith("/accounts/login/")


def is_hidden(answer):
    return answer.status == 404 or "no such corpus" in answer.text or is_refusal(answer)


def told(answer, but=""):
    return [secret for secret in SECRETS if secret != but and secret in answer.text + answer.location]


def corpus_faults(world, route, method):
    rule = rule_for(route, method)
    needed = Role.READER if rule == KEY else rule

    def ask(visitor, corpus=PRIVATE):
        return visitor.ask(method, route, corpus, world.ids)

    owners = ask(world.team[Role.OWNER])
    for name in ("stranger", "outsider", "administrator")[: 1 if owners.status == 405 else 3]:
        answer, nothing = ask(getattr(world, name)), ask(getattr(world, name), MISSING)
        if answer.without(PRIVATE) != nothing.without(MISSING) or told(answer, but=PRIVATE):
            yield f"to the {name}, it differs from a corpus that does not exist"
        if owners.status != 405 and not is_hidden(answer):
            yield f"the {name} gets {answer.status}: {answer.text[:200]}"
    if owners.status == 405:
        return
    if owners.status >= 500 or is_refusal(owners) or "no such corpus" in owners.text:
        yield f"the owner gets {owners.status}"

    def check(who, visitor, role):
        answer = ask(visitor)
        if is_refusal(answer) == (role >= needed) or answer.status >= 500:
            yield f"{who} gets {answer.status}"
        elif role >= needed and (answer.status == 404) != (owners.status == 404 or route in ONES_OWN):
            yield f"{who} gets {answer.status}, and the owner {owners.status}"
        elif not visitor.user and "insider" in answer.text:
            yield f"{who} is told the team's names"

    for role in (Role.READER, Role.LEXICOGRAPHER, Role.EDITOR):
        yield from check(f"the {role.label}", world.team[role], role)
    set_public(world.private, True)
    yield from check("when it is public, the outsider", world.outsider, Role.READER)
    if method == "GET" or needed > Role.READER:
        yield from check("when it is public, the stranger", world.stranger, Role.READER)
    set_public(world.private, False)


def public_faults(world, route, method):
    """A proxy may keep such a page, so not even the team gets more than a stranger."""
    visitors = (world.stranger, world.team[Role.OWNER])
    nothing = world.stranger.ask(method, route, MISSING, {}).without(MISSING)
    if any(each.ask(method, route, PRIVATE, {}).without(PRIVATE) != nothing for each in visitors):
        yield "it differs from a corpus that does not exist"
    set_public(world.private, True)
    strangers, owners = (each.ask(method, route, PRIVATE, {}) for each in visitors)
    if strangers != owners or strangers.status != (200 if method == "GET" else 405):
        yield f"when it is public, the stranger gets {strangers.status} and the owner {owners.status}"
    if secrets := {"dossier", "covert", "hushed", "insider"} & set(told(strangers)):
        yield f"when it is public, it tells {secrets}"
    set_public(world.private, False)


def dictionary_faults(world, route, method):
    """The private corpus has a dictionary. Other editions, and the work since, are not to be had there."""
    if method != "GET":
        return
    if "rain" not in world.stranger.ask(method, route, MISSING, {}).text:
        yield "it does not show what is published"
    for more in ({"word": ""}, {"word": "heavy"}, {"word": "zepelin"}, {"word": "sno"}, {"edition": 1}):
        visitors = (world.stranger, world.team[Role.OWNER])
        strangers, owners = (each.ask(method, route, MISSING, {}, **more) for each in visitors)
        if strangers != owners or strangers.status != 200 or told(strangers) or "snow" in strangers.text:
            yield f"with {more}, it gives {strangers.status}, {told(strangers)}"


def checks_for(route):
    if RULES[route] == PUBLIC:
        return [public_faults]
    if "<corpus>" in route or RULES[route] == KEY:
        return [corpus_faults, crossing_faults]
    return [site_faults, dictionary_faults] if "dictionaries/<slug>" in route else [site_faults]


def naming(corpus, parameters):
    return {
        name: [f"{corpus}/default"] if name == "databases" else f"{corpus}/default" for name in parameters
    }


def crossing_faults(world, route, method):
    """The outsider owns another corpus, and reaches for the private one from there."""

    def ask(**more):
        return world.outsider.ask(method, route, world.own.name, world.ids, **more)

    if (plain := ask()).status == 405:
        return
    if told(plain) or plain.status >= 500:
        yield f"from another corpus: {plain.status}, {told(plain)}"
    if any(f"/{name}/<" in route for name in world.ids) and plain.status < 400:
        yield "it takes an id that belongs to another corpus"
    known = parameter_names(method, route) or (NAMING_ANOTHER if method in ("GET", "POST") else ())
    for group in (NAMING_ANOTHER[:4], NAMING_ANOTHER[4:]):
        if not (parameters := [name for name in group if name in known]):
            continue
        answer, nothing = (ask(**naming(name, parameters)) for name in (PRIVATE, MISSING))
        if answer.status != nothing.status or answer.status >= 500 or told(answer, but=PRIVATE):
            yield f"naming it in {parameters} gives {answer.status}, {told(answer, but=PRIVATE)}"
        elif answer.status >= 400 and answer.without(PRIVATE) != nothing.without(MISSING):
            yield f"naming it in {parameters} gives another error than naming none"


def site_faults(world, route, method):
    rule = rule_for(route, method)
    allowed = {ANYONE: 0, SIGNED_IN: 1, ADMINISTRATOR: 2, LINK: 3}[rule]
    for standing, name in enumerate(("stranger", "outsider", "administrator")):
        answer = getattr(world, name).ask(method, route, MISSING, {})
        refused = is_refusal(answer) or (rule == LINK and answer.status == 404)
        if answer.status >= 500 or (answer.status != 405 and refused == (standing >= allowed)):
            yield f"the {name} gets {answer.status}"
        if told(answer, but="insider" if name == "administrator" else ""):
            yield f"the {name} is told {told(answer)}"


def test_every_url_keeps_its_rule_and_nothing_private_leaks(world):
    reader = world.team[Role.READER]
    assert told(reader.ask("GET", "corpora/<corpus>/sketch", PRIVATE, {}))[:2] == [PRIVATE, "zeppelin"]
    assert ROW["collocate"] in world.outsider.ask("GET", "corpora/<corpus>/sketch", world.own.name, {}).text
    faults = []
    for route in routes():
        for method in METHODS:
            for check in checks_for(route):
                faults += [f"{method} /{route}: {fault}" for fault in check(world, route, method)]
    assert not faults, "\n".join(faults)
