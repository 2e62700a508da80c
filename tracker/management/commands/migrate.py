from typing import Any

from django.core.management.commands import migrate

from tracker.hosting.database import backups, locks


class Command(migrate.Command):
    """Django's own, but it refuses a newer database and takes a backup before it changes one."""

    def handle(self, *args: Any, **options: Any) -> None:
        with locks.upgrading():
            schema = backups.live_schema()
            schema.refuse_if_newer()
            changes = schema.is_behind or options["migration_name"]
            only_looking = options["plan"] or options["check_unapplied"]
            if changes and not only_looking and not schema.is_blank:
                path = backups.take_automatic_backup("before-upgrade")
                self.stderr.write(f"Upgrading the database. A backup is in {path}", str)
            super().handle(*args, **options)
