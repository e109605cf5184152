"""A `metadata.csv` among the files of an upload is their metadata."""

import io

from corpora.base.errors import UserError
from corpora.library.metadata_tables import apply_table
from corpora.models import File, Upload


def apply_tables(upload: Upload, tables: dict[str, bytes]) -> None:
    """The table in the deepest folder has the last word. Each gets its line in the report."""
    for name in sorted(tables, key=lambda name: name.count("/")):
        File.objects.filter(upload__corpus=upload.corpus, name=name, checksum="").delete()
        file = File(upload=upload, name=name)
        try:
            result = apply_table(upload.corpus, name, io.BytesIO(tables[name]), beside_files=True)
        except UserError as error:
            cause = str(error).removeprefix(f"{name}: ").removeprefix(f"{name}, ")
            remedy = "If the table holds texts itself, give it another name."
            file.problems = [f"{name}: this table of metadata was not applied. {cause} {remedy}"]
        else:
            texts = f"{result.texts:,} text{'s' * (result.texts > 1)}"
            file.notes = [f"{name}: this gave {', '.join(result.fields)[:300]} to {texts}."]
            file.problems, file.repeated = [f"{name}: {each}" for each in result.warnings()], True
        file.save()
