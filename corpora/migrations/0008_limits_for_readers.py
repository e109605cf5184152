from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpora", "0007_rival_schemes")]

    operations = [
        migrations.AddField("corpus", "reader_lines", models.IntegerField(default=1000, null=True)),
        migrations.AddField("corpus", "visitor_budget", models.BooleanField(default=True)),
        migrations.CreateModel(
            "VisitorBudget",
            [
                ("visitor", models.TextField(primary_key=True, serialize=False)),
                ("full_at", models.DateTimeField()),
            ],
        ),
        # Pages write to it, and must not wait for the disk. A crash only refills the budgets.
        migrations.RunSQL("ALTER TABLE corpora_visitorbudget SET UNLOGGED", migrations.RunSQL.noop),
    ]
