from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def name_the_player(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    entries = apps.get_model("tracker", "Entry").objects.using(schema_editor.connection.alias)
    for entry in list(entries.filter(data__type="status")):
        entry.data["player"] = entry.data.pop("seat")
        entry.save(update_fields=["data"])


class Migration(migrations.Migration):
    dependencies = [("tracker", "0001_initial")]
    operations = [migrations.RunPython(name_the_player)]
