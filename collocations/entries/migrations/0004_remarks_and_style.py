import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

CASCADE, PROTECT = django.db.models.deletion.CASCADE, django.db.models.deletion.PROTECT


class Migration(migrations.Migration):
    dependencies = [
        ("entries", "0003_typed_examples"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField("candidate", "habits", models.JSONField(db_default=[], default=list)),
        migrations.AddField("candidate", "repeat", models.BigIntegerField(db_default=0, default=0)),
        migrations.AddField("candidate", "dropped", models.BooleanField(db_default=False, default=False)),
        migrations.CreateModel(
            name="HouseStyle",
            fields=[
                (
                    "corpus",
                    models.OneToOneField(
                        on_delete=CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="corpora.corpus",
                    ),
                ),
                ("labels", models.JSONField(null=True)),
                ("settings", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Remarks",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("word", models.TextField()),
                ("pos", models.TextField()),
                ("shown", models.TextField()),
                ("changed", models.DateTimeField(null=True)),
                ("labels", models.JSONField(default=list)),
                ("note", models.TextField(blank=True)),
                ("see", models.JSONField(default=list)),
                ("definition", models.TextField(blank=True)),
                ("replaces", models.JSONField(default=list)),
                (
                    "candidate",
                    models.ForeignKey(null=True, on_delete=CASCADE, related_name="+", to="entries.candidate"),
                ),
                (
                    "sense",
                    models.ForeignKey(null=True, on_delete=CASCADE, related_name="+", to="entries.sense"),
                ),
                (
                    "changed_by",
                    models.ForeignKey(
                        null=True, on_delete=PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False, on_delete=CASCADE, related_name="%(class)ss", to="corpora.corpus"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        models.F("corpus"), models.F("word"), models.F("pos"), name="remarks_of_a_headword"
                    )
                ]
            },
        ),
    ]
