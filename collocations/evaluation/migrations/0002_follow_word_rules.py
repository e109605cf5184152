"""Every corpus is published anew under the present word rules. Its old tables serve until that is done."""

from typing import Any

from django.db import migrations

from collocations.evaluation.respelling import Respeller, respell_work
from corpora.jobs.queue import corpus_lease


def republish(apps: Any, _: object) -> None:
    jobs = apps.get_model("corpora", "Job").objects
    for corpus in apps.get_model("corpora", "Corpus").objects.all():
        respell_work(apps, corpus.pk, Respeller(corpus.language, corpus.version_id))
        if corpus.version_id:
            jobs.create(
                corpus_id=corpus.pk, kind="publish", lease=corpus_lease(corpus.pk), turn=1, essential=False
            )


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0001_initial"),
        ("entries", "0004_remarks_and_style"),
        ("corpora", "0012_word_rules"),
    ]
    operations = [migrations.RunPython(republish, migrations.RunPython.noop)]
