"""Thousands of rows in a few statements. On SQLite every tap on the site waits while they are written, and
making a model instance for each row would take most of that time."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models import QuerySet

Values = Mapping[str, Any]

_ROWS_AT_ONCE = 1000
_STORED_AS_THEY_ARE = (models.IntegerField, models.CharField, models.BooleanField, models.ForeignKey)


def insert(model: type[models.Model], rows: Sequence[Values], **common: Any) -> list[int]:
    """Each row has the same keys, with `_id` for a foreign key. Returns the new ids, in order."""
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = [
        _stored(field, (row[field.attname] for row in rows))
        if rows and field.attname in rows[0]
        else _stored(field, [common.get(field.attname, field.get_default())]) * len(rows)
        for field in fields
    ]
    into = f"{_table(model)} ({', '.join(map(_column, fields))})"
    places = f"({', '.join(['%s'] * len(fields))})"
    stored, ids = list(zip(*columns, strict=True)), list[int]()
    with connection.cursor() as cursor:
        for start in range(0, len(stored), _ROWS_AT_ONCE):
            batch = stored[start : start + _ROWS_AT_ONCE]
            cursor.execute(
                f"INSERT INTO {into} VALUES {', '.join([places] * len(batch))} RETURNING id",
                [value for row in batch for value in row],
            )
            ids += sorted(pk for (pk,) in cursor.fetchall())
    return ids


def update(model: type[models.Model], rows: Mapping[int, Values]) -> None:
    """`rows` has the new values by id."""
    by_keys: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for pk, values in rows.items():
        if values:
            by_keys[tuple(values)].append(pk)
    known = {field.attname: field for field in model._meta.concrete_fields}
    with connection.cursor() as cursor:
        for keys, ids in by_keys.items():
            settings = ", ".join(f"{_column(known[key])} = %s" for key in keys)
            columns = [_stored(known[key], (rows[pk][key] for pk in ids)) for key in keys]
            cursor.executemany(
                f"UPDATE {_table(model)} SET {settings} WHERE {_column(model._meta.pk)} = %s",
                list(zip(*columns, ids, strict=True)),
            )


def delete(rows: QuerySet[Any]) -> None:
    """With all that cascades from them, which `rows` must not be chosen by. RESTRICT is met at the commit."""
    for relation in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel):
            name = relation.field.name
            dependants = relation.field.model._base_manager.filter(**{f"{name}__in": rows.values("pk")})
            if relation.on_delete is models.CASCADE:
                delete(dependants)
            elif relation.on_delete is models.SET_NULL:
                dependants.update(**{name: None})
    rows._raw_delete(rows.db)


def _stored(field: "models.Field[Any, Any]", values: Iterable[Any]) -> list[Any]:
    if isinstance(field, _STORED_AS_THEY_ARE):
        return list(values)
    database = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(value, database) for value in values]


def _table(model: type[models.Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _column(field: "models.Field[Any, Any]") -> str:
    return connection.ops.quote_name(str(field.column))
