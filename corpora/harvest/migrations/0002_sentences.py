from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("harvest", "0001_initial")]

    operations = [
        migrations.AddField("page", "sentences", models.TextField(blank=True, db_default="", default=""))
    ]
