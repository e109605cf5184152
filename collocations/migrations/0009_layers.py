import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("collocations", "0008_saved_slices"), ("corpora", "0016_segments")]

    operations = [
        migrations.RenameModel("Block", "EarlierBlock"),
        migrations.AddField(
            model_name="database",
            name="next_build",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="collocations.build",
            ),
        ),
        migrations.AlterField(
            model_name="build",
            name="pairs",
            field=models.BigIntegerField(null=True),
        ),
        migrations.CreateModel(
            name="Layer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sign", models.SmallIntegerField(default=1)),
                ("matches", models.BigIntegerField(default=0)),
                ("cells", models.BigIntegerField(default=0)),
                ("summary", models.BinaryField(null=True)),
                ("vocabulary", models.BinaryField(null=True)),
                ("lemma_totals", models.BinaryField(null=True)),
                ("form_totals", models.BinaryField(null=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="layers",
                        to="corpora.corpus",
                    ),
                ),
                (
                    "merging_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sources",
                        to="collocations.layer",
                    ),
                ),
            ],
            options={
                "base_manager_name": "objects",
            },
        ),
        migrations.AddField(
            model_name="build",
            name="layers",
            field=models.ManyToManyField(related_name="builds", to="collocations.layer"),
        ),
        migrations.CreateModel(
            name="Uncounted",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sign", models.SmallIntegerField()),
                ("texts", models.BinaryField()),
                ("share", models.FloatField()),
                (
                    "build",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uncounted",
                        to="collocations.build",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unmerged",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("unit", models.SmallIntegerField()),
                ("first_word", models.IntegerField()),
                ("end_word", models.IntegerField()),
                (
                    "layer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="unmerged",
                        to="collocations.layer",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Block",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("unit", models.SmallIntegerField()),
                ("first_slot", models.IntegerField()),
                ("frequent", models.BinaryField()),
                ("rare", models.BinaryField()),
                (
                    "layer",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="collocations.layer",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("layer"), models.F("unit"), models.F("first_slot"), name="one_block_per_slot"
                    )
                ],
            },
        ),
        # These are compressed already.
        migrations.RunSQL(
            "ALTER TABLE collocations_block ALTER frequent SET STORAGE EXTERNAL, "
            "ALTER rare SET STORAGE EXTERNAL; "
            "ALTER TABLE collocations_layer ALTER vocabulary SET STORAGE EXTERNAL, "
            "ALTER lemma_totals SET STORAGE EXTERNAL, ALTER form_totals SET STORAGE EXTERNAL",
            migrations.RunSQL.noop,
        ),
        # Merged layers leave room, which PostgreSQL would not reuse until a fifth of the table is free.
        migrations.RunSQL(
            [
                f"ALTER TABLE {table} SET (autovacuum_vacuum_scale_factor = 0.02, "
                "toast.autovacuum_vacuum_scale_factor = 0.02)"
                for table in ("collocations_block", "collocations_layer")
            ],
            migrations.RunSQL.noop,
        ),
    ]
