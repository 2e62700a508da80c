"""Which migrations a database has had, and its models as they were at that point."""

import contextlib
from collections.abc import Collection, Iterator

from django.db import models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from tracker.rules.text import Refusal, _

Migration = tuple[str, str]
MADE_ON_FIRST_START = {"tracker_signingkey"}


@contextlib.contextmanager
def all_or_nothing(connection: BaseDatabaseWrapper) -> Iterator[None]:
    """One transaction for many migrations. Django by itself may commit one first and record it afterwards."""
    # SQLite alters tables with foreign keys off, which cannot be arranged once a transaction has begun.
    with connection.constraint_checks_disabled(), transaction.atomic(connection.alias):
        yield


def check_after_each(connection: BaseDatabaseWrapper, progress: str) -> None:
    """PostgreSQL alters no table while checks of its rows are waiting for the end of the transaction."""
    if progress.endswith("apply_success") and connection.vendor == "postgresql":
        connection.check_constraints()


class Schema:
    def __init__(self, connection: BaseDatabaseWrapper) -> None:
        self.connection = connection
        self._executor = MigrationExecutor(
            connection, lambda progress, *_: check_after_each(connection, progress)
        )
        self._loader = self._executor.loader
        self.applied = set(self._loader.applied_migrations)
        self.known = set(self._loader.disk_migrations)

    @property
    def is_blank(self) -> bool:
        return all(app != "tracker" for app, _name in self.applied)

    @property
    def is_behind(self) -> bool:
        return bool(self.known - self.applied)

    def refuse_if_newer(self) -> None:
        if unknown := self.applied - self.known:
            raise Refusal(
                "newer-database",
                _(
                    "This database was upgraded by a newer release of M.I.B. Tracker (it has migration "
                    "%(name)s), so this release will not touch it. Install the newer release, or restore a "
                    "backup from before the upgrade into a new folder or an empty database.",
                    name=".".join(max(unknown)),
                ),
            )

    def migrate_to(self, migrations: Collection[Migration]) -> "Schema":
        graph = self._loader.graph
        latest = [
            node
            for node in sorted(migrations)
            if not any(
                child[0] == node[0] and child.key in migrations for child in graph.node_map[node].children
            )
        ]
        self._executor.migrate(latest)
        return Schema(self.connection)

    def models(self) -> list[type[models.Model]]:
        """One for each table, many-to-many tables included."""
        apps = self._loader.project_state(sorted(self.applied)).apps
        return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]

    def holds_data(self) -> bool:
        """Whether people have stored anything. A site that was only started holds no more than its key."""
        with self.connection.cursor() as cursor:
            for table in self.connection.introspection.table_names(cursor):
                if table.startswith("tracker_") and table not in MADE_ON_FIRST_START:
                    cursor.execute(f"SELECT 1 FROM {self.connection.ops.quote_name(table)} LIMIT 1")
                    if cursor.fetchone():
                        return True
        return False
