import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpora", "0011_fields_and_languages")]

    operations = [
        migrations.AddField("version", "words", models.TextField(db_default="earlier")),
        migrations.CreateModel(
            name="Respelling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("word", models.TextField()),
                ("pos", models.TextField()),
                ("to_word", models.TextField()),
                ("to_pos", models.TextField()),
                ("created", models.DateTimeField()),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="respellings",
                        to="corpora.corpus",
                    ),
                ),
            ],
        ),
    ]
