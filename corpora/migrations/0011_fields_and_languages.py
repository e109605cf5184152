import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpora", "0010_upload_metadata")]

    operations = [
        migrations.AddField("text", "written", models.JSONField(db_default={})),
        migrations.AddField("version", "language", models.TextField(db_default="")),
        migrations.CreateModel(
            name="MetadataField",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("kind", models.TextField(default="text")),
                ("reading", models.TextField(blank=True)),
                ("doubts", models.JSONField(default=dict)),
                ("former_names", models.JSONField(default=list)),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="metadata_fields",
                        to="corpora.corpus",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(models.F("corpus"), models.F("name"), name="one_field_per_name")
                ]
            },
        ),
        migrations.RunSQL(
            "SET CONSTRAINTS ALL IMMEDIATE; UPDATE corpora_version SET language = corpus.language "
            "FROM corpora_corpus corpus WHERE corpus.id = corpus_id",
            migrations.RunSQL.noop,
        ),
    ]
