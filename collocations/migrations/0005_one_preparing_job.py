"""One job prepares a build's queries, and rankers follow a build without a job of their own."""

from typing import Any

from django.db import migrations

from corpora.jobs.queue import lease_for

PREPARING = ["postings", "usage", "thesaurus", "lists"]


def merge_jobs(apps: Any, _: object) -> None:
    jobs, rankers = apps.get_model("corpora", "Job").objects, apps.get_model("evaluation", "Ranker").objects
    earlier = jobs.filter(kind__in=[*PREPARING, "relearn"])
    wanted = set()
    for kind, corpus, build in earlier.values_list("kind", "corpus", "subject"):
        if kind in PREPARING:
            wanted.add(("prepare", corpus, build))
        else:
            wanted |= {("learn", corpus, ranker.pk) for ranker in rankers.filter(database__build=build)}
    earlier.delete()
    for kind, corpus, subject in sorted(wanted):
        lease = lease_for(f"{kind} {corpus} {subject}")
        jobs.create(corpus_id=corpus, kind=kind, subject=subject, lease=lease, turn=1, essential=False)


class Migration(migrations.Migration):
    dependencies = [("collocations", "0004_earlier_version"), ("evaluation", "0001_initial")]
    operations = [migrations.RunPython(merge_jobs, migrations.RunPython.noop)]
