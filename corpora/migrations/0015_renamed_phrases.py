from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpora", "0014_dismissal"),
    ]

    operations = [
        migrations.AddField(
            model_name="correction",
            name="phrases",
            field=models.JSONField(null=True),
        ),
    ]
