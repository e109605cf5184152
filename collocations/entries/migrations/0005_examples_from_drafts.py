from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("entries", "0004_remarks_and_style")]

    operations = [
        migrations.AddField("example", "drafted", models.BooleanField(db_default=False, default=False))
    ]
