"""A database that is an unchanged preset gets its new rules and titles.

Its corpus is published anew for the new word rules, and that rebuilds it.
"""

from typing import Any

from django.db import migrations

from collocations.grammar import parse_grammar, preset


def renew(apps: Any, _: object) -> None:
    databases = apps.get_model("collocations", "Database").objects.select_related("corpus")
    for database in databases.filter(preset__in=["default", "pos-patterns"]):
        old, corpus = parse_grammar(database.grammar), database.corpus
        new = preset(database.preset, corpus.scheme, corpus.language)
        database.grammar = new.to_toml()
        database.save(update_fields=["grammar"])
        if database.name != "default":
            continue
        # An entry groups its collocations by these, so earlier and later ones must agree.
        candidates = apps.get_model("entries", "Candidate").objects.filter(corpus=corpus)
        before = {kind.key: kind for kind in old.types}
        for rank, kind in enumerate(new.types):
            own = candidates.filter(type=kind.key)
            for role, split in (
                own.values_list("role", "preposition").distinct() if kind.key in before else ()
            ):
                own.filter(role=role, heading=before[kind.key].heading(role, "~", split)).update(
                    heading=kind.heading(role, "~", split), rank=rank
                )


class Migration(migrations.Migration):
    dependencies = [("collocations", "0005_one_preparing_job"), ("entries", "0003_typed_examples")]
    operations = [migrations.RunPython(renew, migrations.RunPython.noop)]
