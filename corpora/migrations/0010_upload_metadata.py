from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpora", "0009_texts_count_once")]

    operations = [migrations.AddField("original", "announced_metadata", models.TextField(default="{}"))]
