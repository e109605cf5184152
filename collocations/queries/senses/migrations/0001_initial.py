import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("collocations", "0007_typed_metadata"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredSample",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("unit", models.TextField()),
                ("word", models.TextField()),
                ("pos", models.TextField()),
                ("sample", models.BinaryField(null=True)),
                (
                    "database",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="collocations.database",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="storedsample",
            constraint=models.UniqueConstraint(
                models.F("database"),
                models.F("unit"),
                models.F("word"),
                models.F("pos"),
                name="one_sample_per_headword",
            ),
        ),
    ]
