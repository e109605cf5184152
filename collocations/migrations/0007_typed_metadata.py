"""Stored metadata gets one spelling for each field, and its dates and numbers are understood."""

from typing import Any

from django.db import migrations

from corpora.base import sql
from corpora.library.field_types import FieldNames, questions, understand

_KEYS = """
    SELECT key FROM corpora_text, jsonb_object_keys(metadata) key WHERE corpus_id = %s
    GROUP BY key ORDER BY count(*) DESC, key
"""


def type_fields(apps: Any, _: object) -> None:
    texts, databases = apps.get_model("corpora", "Text"), apps.get_model("collocations", "Database")
    for corpus in apps.get_model("corpora", "Corpus").objects.values_list("pk", flat=True):
        names = FieldNames(corpus)
        rarer = [key for (key,) in sql.execute(_KEYS, [corpus]) if names(key) != key]
        for text in texts.objects.filter(corpus=corpus, metadata__has_any_keys=rarer).iterator():
            text.metadata = names.respelled(text.metadata)
            text.edits = text.edits and names.respelled(text.edits)
            text.save(update_fields=["metadata", "edits"])
        understand(corpus)
        # A range has taken 1.234 and 45292 for plain numbers so far, and must go on choosing its texts.
        filters = databases.objects.filter(corpus=corpus).values_list("where", flat=True)
        ranged = {names(key) for where in filters for key in where if ".." in " ".join(where[key])}
        for question in questions(corpus):
            for reading in (
                {"number", "decimal-point"} & question.answers.keys() if question.field in ranged else ()
            ):
                understand(corpus, [question.field], reading)


class Migration(migrations.Migration):
    dependencies = [("collocations", "0006_new_presets"), ("corpora", "0011_fields_and_languages")]
    operations = [migrations.RunPython(type_fields, migrations.RunPython.noop)]
