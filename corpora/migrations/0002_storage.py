from django.db import migrations

COMPRESSED_ALREADY = [
    ("corpora_chunk", "annotation"),
    ("corpora_originalblock", "data"),
    ("corpora_version", "vocabulary"),
]


class Migration(migrations.Migration):
    dependencies = [("corpora", "0001_initial")]

    operations = [
        migrations.RunSQL(f"ALTER TABLE {table} ALTER {column} SET STORAGE EXTERNAL", migrations.RunSQL.noop)
        for table, column in COMPRESSED_ALREADY
    ]
