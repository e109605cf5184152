"""Joins the layers: which function runs each kind of job, and which follows each event.

Functions are named and not imported, so that a command loads only what it runs.
"""

import pkgutil
from functools import partial
from typing import Any

from django.apps import AppConfig

# Of several kinds that are under way, a corpus's status tells of the first.
JOBS = {
    "read": ("corpora.intake.uploads:read_job", "Reading the files"),
    "language": ("corpora.intake.language:language_job", "Changing the language"),
    "parse": ("corpora.intake.parsing:parse_job", "Parsing"),
    "publish": ("corpora.library.publishing:publish_job", "Indexing"),
    "index": ("corpora.library.publishing:index_job", "Indexing"),
    "combine": ("corpora.library.combined_versions:combine_job", "Tidying up"),
    "merge": ("corpora.library.publishing:merge_job", "Tidying up"),
    "tidy": ("corpora.library.removal:tidy_job", "Tidying up"),
    "build": ("collocations.databases.builds:build_job", "Counting collocations"),
    "link": ("corpora.parallel.linking:link_job", "Aligning the translations"),
    "merge layers": ("collocations.databases.merging:merge_job", "Tidying up"),
    "retire": ("collocations.databases.retiring:retire_job", "Tidying up"),
    "prepare": ("collocations.queries.preparing:prepare_job", "Preparing the queries"),
    "prepare segment": ("collocations.queries.preparing:segment_job", "Preparing the queries"),
    "survey": ("collocations.queries.preparing:survey_job", "Preparing the queries"),
    "meanings": ("collocations.queries.thesaurus.meanings:meanings_job", "Preparing the thesaurus"),
    "senses": ("collocations.queries.senses.storing:senses_job", "Proposing senses"),
    "listed senses": ("collocations.entries.listed_senses:listed_job", "Proposing senses"),
    "draft": ("collocations.entries.drafts:draft_job", "Drafting entries"),
    "divide": ("collocations.entries.drafts:divide_job", "Dividing drafts into senses"),
    "try-import": ("collocations.entries.imports.editions:import_job", "Reading the dictionary"),
    "import": ("collocations.entries.imports.editions:import_job", "Importing the dictionary"),
    "review": ("collocations.entries.imports.findings:review_job", "Comparing with the corpus"),
    "edition": ("collocations.learners.publishing.orders:edition_job", "Publishing the dictionary"),
    "harvest": ("corpora.harvest.turns:turn_job", "Fetching pages"),
    "feed": ("corpora.harvest.harvests:feed_job", "Waiting for a feed"),
    "compare": ("collocations.evaluation.runs:compare_job", "Comparing settings"),
    "learn": ("collocations.evaluation.rankers:learn_job", "Learning the ranking"),
}
# A signal is imported at once, so it belongs in a module that needs little.
FOLLOWERS = [
    ("corpora.jobs.queue:published", "collocations.databases.definitions:follow_corpus"),
    ("corpora.jobs.queue:published", "collocations.queries.longer.models:renew_revision"),
    ("corpora.jobs.queue:published", "corpora.parallel.linking:follow_corpus"),
    ("corpora.library.signals:texts_removed", "corpora.parallel.linking:follow_removal"),
    ("corpora.jobs.queue:published", "corpora.library.combining:follow_part"),
    ("corpora.library.signals:texts_removed", "corpora.library.combining:follow_removal"),
    ("corpora.library.signals:part_left", "collocations.databases.retiring:drop_builds"),
    ("corpora.jobs.queue:merged", "collocations.queries.preparing:follow_merge"),
    ("corpora.jobs.queue:scheme_changed", "collocations.databases.definitions:follow_scheme"),
    ("corpora.library.signals:field_leaving", "collocations.databases.fields:follow_field"),
    ("corpora.library.signals:texts_removed", "collocations.entries.removed_texts:drop_drafted_examples"),
    ("corpora.library.signals:texts_removed", "corpora.harvest.harvests:forget_removed"),
    ("collocations.models:built", "collex_site.apps:follow_with_the_work"),
    ("collocations.models:built", "collocations.queries.thesaurus.meanings:follow_build"),
    (
        "collocations.queries.terms.signals:verdicts_wanted",
        "collocations.entries.term_decisions:team_verdicts",
    ),
    ("collocations.entries.signals:decided", "collocations.evaluation.rankers:follow_decisions"),
    (
        "collocations.queries.senses.signals:team_division_wanted",
        "collocations.entries.sense_uses:team_division",
    ),
]
# The team's work follows a build, in this order.
WORK_FOLLOWERS = [
    "collocations.evaluation.respelling:follow_build",
    "collocations.evaluation.rankers:follow_build",
    "collocations.entries.renamed_phrases:follow_build",
    "collocations.entries.renamed_columns:follow_build",
    "collocations.entries.listed_senses:follow_build",
    "collocations.entries.imports.findings:follow_build",
]


def follow_with_the_work(build: Any) -> None:
    """A new corpus has none, and loading these modules would add a tenth to its import."""
    corpus = build.corpus
    work = (
        each.related_model.objects.filter(**{each.field.name: corpus})
        for each in corpus._meta.get_fields(include_hidden=True)
        if each.is_relation and each.related_model._meta.app_label in ("entries", "evaluation")
    )
    if any(rows.exists() for rows in (corpus.builds.exclude(pk=build.pk), corpus.corrections, *work)):
        for follower in WORK_FOLLOWERS:
            pkgutil.resolve_name(follower)(build=build)


def _call(follower: str, signal: object, sender: type, **arguments: Any) -> Any:
    return pkgutil.resolve_name(follower)(**arguments)


class Site(AppConfig):
    name = "collex_site"

    def ready(self) -> None:
        from corpora.jobs.queue import KINDS, Kind

        KINDS.update({kind: Kind(*described) for kind, described in JOBS.items()})
        for signal, follower in FOLLOWERS:
            pkgutil.resolve_name(signal).connect(partial(_call, follower), weak=False)
