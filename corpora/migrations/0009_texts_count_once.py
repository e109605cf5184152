import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpora", "0008_limits_for_readers"),
    ]

    operations = [
        migrations.CreateModel(
            name="RemovedText",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("number", models.IntegerField()),
                ("name", models.TextField()),
                ("fingerprint", models.BinaryField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="file",
            name="notes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="file",
            name="opening",
            field=models.TextField(blank=True),
        ),
        # The texts that are there keep None: nobody knows which of their fields were edited.
        migrations.AddField(model_name="text", name="edits", field=models.JSONField(null=True)),
        migrations.AlterField(
            model_name="text",
            name="edits",
            field=models.JSONField(db_default={}, null=True),
        ),
        migrations.AddField(
            model_name="text",
            name="first_self",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="text",
            name="replaced",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddIndex(
            model_name="file",
            index=models.Index(
                models.F("upload"),
                models.F("id"),
                condition=models.Q(("notes", []), _negated=True),
                name="files_with_notes",
            ),
        ),
        migrations.AddIndex(
            model_name="text",
            index=models.Index(
                models.F("corpus"), condition=models.Q(("removed", True)), name="removed_texts"
            ),
        ),
        migrations.AddIndex(
            model_name="text",
            index=models.Index(
                models.F("corpus"), condition=models.Q(("first_self__isnull", False)), name="later_selves"
            ),
        ),
        migrations.AddField(
            model_name="removedtext",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="removed_texts", to="corpora.corpus"
            ),
        ),
        migrations.AddField(
            model_name="removedtext",
            name="file",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="removed_texts", to="corpora.file"
            ),
        ),
    ]
