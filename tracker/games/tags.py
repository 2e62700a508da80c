"""The template tags and filters of the game pages."""

import math
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, cast

from django import template
from django.utils.html import format_html, format_html_join

from tracker.games.access import Visit
from tracker.games.presenters.armies import armies_copy
from tracker.games.presenters.board import GEOMETRY
from tracker.games.presenters.controls import TargetButton
from tracker.games.presenters.phone_copy import copy_json
from tracker.games.presenters.placeholders import Placeholder
from tracker.games.presenters.questions import announcements, question_cards
from tracker.games.serialization import encode
from tracker.games.services.actions import ACTIONS
from tracker.games.services.commands import Command
from tracker.rules.clock import clock_face
from tracker.rules.missions.club import any_is_club
from tracker.rules.missions.wording import goal_in_words, in_brief, mod_in_words, rules_in_words
from tracker.rules.setup import Edition, Trooper
from tracker.rules.troopers import as_shown

register = template.Library()
register.filter(any_is_club)
register.filter(goal_in_words)
register.filter(in_brief)
register.filter(mod_in_words)
register.filter(rules_in_words)
register.filter(copy_json)
register.filter(announcements)
register.filter(question_cards)
register.filter("trooper", as_shown)


@register.simple_tag
def armies_attribute(visit: Visit) -> str:
    """Return the attribute with this phone's part of the offline copy, if the game has lists or pacts."""
    memo, key = visit.snapshot.lasting_memo, ("attribute", visit.can_play, visit.phone)
    if key not in memo:
        copy = visit.can_play and armies_copy(visit)
        memo[key] = format_html('data-armies="{}"', encode(copy)) if copy else ""
    return cast(str, memo[key])


@register.simple_tag
def table_geometry() -> dict[str, Any]:
    """Return the table's measurements, for drawing the map."""
    return GEOMETRY


@register.simple_tag
def editions() -> list[Edition]:
    return list(Edition)


@register.simple_tag
def tap(action: str, event: dict[str, object] | Placeholder | None = None, /, **values: object) -> str:
    """Return the attributes of a button, or of a form's hidden input, that ask the game for an action."""
    known = ACTIONS[action]
    flags = {
        "undoable": known.undoable,
        "lasting": known.lasting,
        "moves-turn": known.moves_turn,
        "aside": known.aside,
    }
    attributes = 'name="do" value="{}"' + "".join(f" data-{flag}" for flag in flags if flags[flag])
    if isinstance(event, Placeholder):
        return format_html(attributes + ' data-with="{}"', encode({"type": action}), event.key)
    return format_html(attributes, encode({"type": action, **values, **(event or {})}))


@register.simple_tag
def target_action(button: TargetButton | Placeholder) -> str:
    """Return the attributes by which a marker or a Civilian records a success, or opens its popup."""
    values = {"popovertarget": button.popup, "form": button.form, "data-idle": button.idle}
    values |= {"aria-disabled": button.idle, "data-label": f"{button.player_name}: {button.place}"}
    attributes = format_html_join(" ", '{}="{}"', (pair for pair in values.items() if pair[1]))
    return format_html("data-waits {} {}", attributes, tap("activate", button.command) if button.form else "")


@register.simple_tag
def only_if(value: object) -> str:
    """In an offline template, return the attribute that leaves an element out when `value` is empty."""
    return format_html('data-if="{}"', value.key) if isinstance(value, Placeholder) else ""


@register.simple_tag
def for_each(values: object) -> str:
    """In an offline template, return the attribute that repeats an element for each of `values`."""
    return format_html('data-each="{}"', values.key) if isinstance(values, Placeholder) else ""


@register.simple_tag(takes_context=True)
def field(
    context: template.Context, actions: str, name: str, value: object = None, seat: int | None = None
) -> str:
    """Return an input's name and value. After a refusal with no script, it keeps what was typed."""
    value, invalid = _as_typed(context, actions, name, value, seat)
    attributes = 'name="{}" value="{}" autocomplete="off"' + (' aria-invalid="true"' if invalid else "")
    return format_html(attributes, name, "" if value is None else value)


@register.simple_tag(takes_context=True)
def typed_text(context: template.Context, action: str, name: str, lines: Iterable[str], seat: int) -> object:
    """Return the lines of a text area. After a refusal with no script, it keeps what was typed."""
    return _as_typed(context, action, name, "\n".join(lines), seat)[0]


@register.simple_tag(takes_context=True)
def trooper_ticks(context: template.Context, trooper: Trooper, seat: int) -> dict[str, bool]:
    """Return a trooper's two ticks in the list editor. After a refusal with no script, they stay as left."""
    refused, number = _refused(context, "army-list", seat), str(trooper.number)
    if refused and context.get("stamp") and f"name-{number}" in refused.values:
        sent = refused.values
        return {"keep": bool(sent.get(f"keep-{number}")), "lieutenant": sent.get("lieutenant") == number}
    return {"keep": True, "lieutenant": trooper.lieutenant}


def _as_typed(
    context: template.Context, actions: str, name: str, value: object, seat: int | None
) -> tuple[object, bool]:
    """Return the value that a field should show, and whether it is the one that was refused."""
    if not (refused := _refused(context, actions, seat)):
        return value, False
    # A fragment leaves the typed text where it is, and must still say what is stored.
    shown = refused.values.get(name, value) if context.get("stamp") else value
    return shown, context["refusal"].field == name


def _refused(context: template.Context, actions: str, seat: int | None) -> Command | None:
    """Return the command that this page refuses, if it is one of these actions for this seat."""
    refused: Command | None = context.get("refused")
    is_ours = refused and refused.action in actions.split() and refused.values.get("player") == seat
    return refused if is_ours else None


@register.filter
def listed(items: Iterable[object], path: str) -> str:
    """Join one attribute of each item with commas: `seats|listed:"name"`."""
    value = template.Variable(f"item.{path}")
    return ", ".join(str(value.resolve(template.Context({"item": item}))) for item in items)


@register.filter
def up_to(count: int) -> range:
    """Return the numbers from 1 to `count`."""
    return range(1, count + 1)


@register.filter
def face(time: timedelta | None) -> str:
    """Format a length of time as a clock shows it, or as a dash if it is unknown."""
    return "–" if time is None else clock_face(time)


@register.filter
def seconds(time: timedelta) -> int:
    return int(time.total_seconds())


@register.filter
def counting_down(time: timedelta, floor: timedelta = timedelta()) -> str:
    """Render a time as whole minutes, rounded up, which the page's script runs down as far as `floor`."""
    span = '<span data-counts-down="{}" data-floor="{}">{}</span>'
    return format_html(span, seconds(time), seconds(floor), math.ceil(seconds(time) / 60))


@register.simple_tag
def showing(since: int = 0, until: int | None = None) -> str:
    """Return the attributes of an element that shows only for a stretch of time, in seconds from now."""
    hidden = since > 0 or (until is not None and until <= 0)
    return format_html(
        'data-from="{}" data-until="{}"{}', since, "" if until is None else until, " hidden" * hidden
    )
