import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("collocations", "0007_typed_metadata"),
        ("corpora", "0014_dismissal"),
    ]

    operations = [
        migrations.CreateModel(
            name="SavedSlice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("where", models.JSONField()),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="slices",
                        to="corpora.corpus",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(models.F("corpus"), models.F("name"), name="one_slice_per_name")
                ],
            },
        ),
    ]
