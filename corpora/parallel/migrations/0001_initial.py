import time

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpora", "0015_renamed_phrases"),
    ]

    operations = [
        migrations.CreateModel(
            name="Alignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("match_by", models.TextField(blank=True)),
                ("revision", models.BigIntegerField(default=time.time_ns)),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpora.corpus",
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpora.corpus"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TextPair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.BigIntegerField()),
                ("other_text", models.BigIntegerField()),
                ("made_for", models.JSONField()),
                ("method", models.TextField()),
                ("links", models.BinaryField()),
                ("mends", models.JSONField(default=list)),
                (
                    "alignment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pairs",
                        to="parallel.alignment",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="alignment",
            constraint=models.UniqueConstraint(
                models.F("corpus"), models.F("other"), name="one_alignment_per_pair"
            ),
        ),
        migrations.AddConstraint(
            model_name="textpair",
            constraint=models.UniqueConstraint(
                models.F("alignment"),
                models.F("text"),
                models.F("other_text"),
                name="one_row_per_pair_of_texts",
            ),
        ),
    ]
