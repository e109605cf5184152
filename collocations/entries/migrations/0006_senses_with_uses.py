from django.conf import settings
from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    dependencies = [("entries", "0005_examples_from_drafts")]

    operations = [
        migrations.AddField("sense", "uses", models.JSONField(null=True)),
        migrations.AddField("sense", "drafted", models.BooleanField(db_default=False, default=False)),
        migrations.AddField("candidate", "guessed", models.BooleanField(db_default=False, default=False)),
        migrations.AddField("draft", "undivided", models.BooleanField(db_default=False, default=False)),
        migrations.CreateModel(
            "SenseEdit",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("corpus", models.ForeignKey("corpora.corpus", models.CASCADE, related_name="+")),
                ("user", models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")),
                ("word", models.TextField()),
                ("pos", models.TextField()),
                ("changes", models.JSONField()),
                ("created", models.DateTimeField(default=timezone.now)),
            ],
        ),
    ]
