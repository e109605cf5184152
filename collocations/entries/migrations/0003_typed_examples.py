from django.db import migrations

# Until now nothing recorded which examples were typed. The corpus's own name one of its texts.
_TYPED = """
    UPDATE entries_example example SET typed = true FROM entries_candidate candidate
    WHERE candidate.id = candidate_id AND NOT EXISTS (
        SELECT FROM corpora_text text WHERE text.corpus_id = candidate.corpus_id AND text.name = source
    )
"""


class Migration(migrations.Migration):
    dependencies = [("entries", "0002_removed_and_copied")]

    operations = [migrations.RunSQL(_TYPED, migrations.RunSQL.noop)]
