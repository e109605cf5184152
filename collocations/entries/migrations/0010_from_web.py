from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("entries", "0009_term_judgements")]

    operations = [
        migrations.AddField("candidate", "from_web", models.BooleanField(db_default=False, default=False))
    ]
