from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("collocations", "0001_initial")]

    # Blocks are compressed already.
    operations = [
        migrations.RunSQL(
            "ALTER TABLE collocations_block ALTER frequent SET STORAGE EXTERNAL, "
            "ALTER rare SET STORAGE EXTERNAL",
            migrations.RunSQL.noop,
        )
    ]
