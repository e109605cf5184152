import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("collocations", "0003_recount_restricted"),
        ("corpora", "0008_limits_for_readers"),
    ]

    operations = [
        migrations.CreateModel(
            name="EarlierVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("grammar", models.TextField()),
                ("where", models.JSONField(default=dict)),
                ("skip_repeats", models.BooleanField(default=False)),
                ("replaced", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="earlier_versions",
                        to="corpora.corpus",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("corpus"), models.F("name"), name="one_earlier_version_per_name"
                    )
                ],
            },
        ),
    ]
