import django.core.serializers.json
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tracker", "0002_event_spelling"),
    ]

    operations = [
        migrations.RenameField(model_name="leaguechange", old_name="figures", new_name="after"),
        migrations.AddField(
            model_name="game",
            name="rematch_of",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="rematches",
                to="tracker.game",
            ),
        ),
        migrations.AddField(
            model_name="league",
            name="hidden",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="leaguechange",
            name="after",
            field=models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder),
        ),
        migrations.AddField(
            model_name="leaguechange",
            name="before",
            field=models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder),
        ),
        migrations.AddField(
            model_name="leaguechange",
            name="night",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="changes",
                to="tracker.night",
            ),
        ),
        migrations.AddField(
            model_name="matchresult",
            name="origin",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="matchseat",
            name="name",
            field=models.CharField(default="", max_length=60),
        ),
        migrations.AddField(
            model_name="member",
            name="listed",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="leaguechange",
            name="kind",
            field=models.CharField(
                choices=[
                    ("tracked", "Tracked"),
                    ("entered", "Entered"),
                    ("submitted", "Submitted"),
                    ("corrected", "Corrected"),
                    ("approved", "Approved"),
                    ("rejected", "Rejected"),
                    ("reconsidered", "Reconsidered"),
                    ("amended", "Amended"),
                    ("voided", "Voided"),
                    ("restored", "Restored"),
                    ("bye-given", "Bye Given"),
                    ("bye-taken", "Bye Taken"),
                    ("redated", "Redated"),
                    ("imported", "Imported"),
                    ("import-undone", "Import Undone"),
                    ("reverted", "Reverted"),
                    ("member-changed", "Member Changed"),
                    ("merged", "Merged"),
                    ("unmerged", "Unmerged"),
                    ("adjusted", "Adjusted"),
                    ("unadjusted", "Unadjusted"),
                    ("rescored", "Rescored"),
                    ("closed", "Closed"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="leaguechange",
            name="member",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="changes",
                to="tracker.member",
            ),
        ),
        migrations.CreateModel(
            name="PointsAdjustment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("points", models.DecimalField(decimal_places=2, max_digits=6)),
                ("reason", models.CharField(max_length=200)),
                ("date", models.DateField()),
                ("withdrawn", models.BooleanField(default=False)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="adjustments",
                        to="tracker.league",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="adjustments",
                        to="tracker.member",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="SheetImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=60)),
                ("undone_at", models.DateTimeField(null=True)),
                ("night_numbers", models.JSONField(default=dict)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="tracker.league",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="leaguechange",
            name="sheet_import",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="changes",
                to="tracker.sheetimport",
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="sheet_import",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="matches",
                to="tracker.sheetimport",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="sheet_import",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="members",
                to="tracker.sheetimport",
            ),
        ),
        migrations.AddField(
            model_name="night",
            name="sheet_import",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="nights",
                to="tracker.sheetimport",
            ),
        ),
    ]
