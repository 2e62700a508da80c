from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.functions import Coalesce


def name_the_seats(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A seat had its name when its game was last confirmed, or else it was given its member's."""
    lines = apps.get_model("tracker", "ResultLine").objects.filter(player=models.OuterRef("player"))
    members = apps.get_model("tracker", "Member").objects.filter(pk=models.OuterRef("member"))
    confirmed = models.Subquery(lines.order_by("-result__version").values("name")[:1])
    seats = apps.get_model("tracker", "MatchSeat").objects.using(schema_editor.connection.alias)
    seats.update(name=Coalesce(confirmed, models.Subquery(members.values("name"))))


class Migration(migrations.Migration):
    dependencies = [("tracker", "0003_league_history")]
    operations = [migrations.RunPython(name_the_seats, migrations.RunPython.noop)]
