"""Conditions on metadata tell capitals apart and read dates, so a database may have other texts.

A build whose texts stay the same ends at once.
"""

from typing import Any

from django.db import migrations

from corpora.jobs.queue import lease_for


def recount(apps: Any, _: object) -> None:
    job = apps.get_model("corpora", "Job")
    for database in apps.get_model("collocations", "Database").objects.exclude(where={}).exclude(build=None):
        corpus, subject = database.corpus_id, database.pk
        lease = lease_for(f"build {corpus} {subject}")
        job.objects.create(
            corpus_id=corpus, kind="build", subject=subject, lease=lease, turn=1, essential=False
        )


class Migration(migrations.Migration):
    dependencies = [("collocations", "0002_storage"), ("corpora", "0007_rival_schemes")]
    operations = [migrations.RunPython(recount, migrations.RunPython.noop)]
