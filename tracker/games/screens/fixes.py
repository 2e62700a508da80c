from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.http import QueryDict

from tracker.formats.events import event_json
from tracker.games.access import Visit
from tracker.games.pages import Screen
from tracker.games.screens.fix_forms import AdjustmentForm, EventForm, FixForm, PlayerForm, PrimaryForm
from tracker.games.services.drafts import Draft, new_fix, read_draft, request_key
from tracker.games.services.log import describe_item
from tracker.games.services.snapshots import Snapshot
from tracker.games.services.spelling import Values, read_player, submitted
from tracker.rules.events import Activate, Interact
from tracker.rules.review import Conflict
from tracker.rules.sentences import describe_event
from tracker.rules.text import Refusal, Text, _
from tracker.rules.timeline import Op
from tracker.web.forms import IdField, read_field

Link = tuple[Text, str]


@dataclass(frozen=True, slots=True)
class Editor:
    title: Text
    form: FixForm
    hidden: dict[str, object]
    links: tuple[Link, ...] = ()


def fix_screen(visit: Visit, query: QueryDict, problem: Refusal | None) -> Screen:
    values = submitted(query)
    if visit.snapshot.entry_for(request_key(query.getlist("fix"))):
        return Screen("fix", {"applied": True})
    try:
        draft = read_draft(visit.snapshot, query.getlist("fix"))
        editor = _editor(visit, draft, values)
    except Refusal as refusal:
        return Screen("fix", {"problem": refusal})
    fixes = [step.fix for step in draft.steps]
    context: dict[str, Any] = {"draft": draft, "fixes": fixes, "editor": editor, "problem": problem}
    if editor and problem:
        editor.form.initial.update({name: query.get(name, "") for name in editor.form.fields})
    if not editor:
        conflicts = draft.review.conflicts
        stored = [conflict.item.id for conflict in conflicts if conflict.item.id > 0]
        context |= {
            "steps": [(step, _link(fixes[:n] + fixes[n + 1 :])) for n, step in enumerate(draft.steps)],
            "conflicts": [
                (each, _describe(draft, each), _remedies(visit.snapshot, fixes, each)) for each in conflicts
            ],
            "remove_all": len(stored) > 1
            and _link([*fixes, *(_removal(visit.snapshot, item) for item in stored)]),
        }
    return Screen("fix", context)


def _editor(visit: Visit, draft: Draft, values: Values) -> Editor | None:
    op, setup = values.get("op") or values.get("open"), draft.setup
    if op == "primary":
        return Editor(_("Change the Primary"), PrimaryForm(setup), {"op": op})
    if op in ("player", "adjust"):
        seat = read_player(values, setup)
        hidden: dict[str, object] = {"op": op, "player": seat.number}
        if op == "player":
            return Editor(_("Fix %(name)s's details", name=seat.name), PlayerForm(seat), hidden)
        return Editor(_("Adjust %(name)s's score", name=seat.name), AdjustmentForm(seat), hidden)
    if op not in (Op.INSERT, Op.REPLACE):
        return None

    snapshot, state = visit.snapshot, visit.snapshot.playing()
    if op == Op.INSERT and not values.get("item"):
        return Editor(_("Add to this turn"), EventForm(setup, state.active.seat, None), {"op": op})
    item = draft.timeline.item(snapshot.timeline.item(read_field(values, "item", IdField())).id)
    active, entry = (
        state.player_of(snapshot.turn_of(item.id)).seat,
        describe_item(snapshot, item.id, item.event),
    )
    hidden = {"op": op, "item": item.id}
    if op == Op.INSERT:
        return Editor(_("Insert before “%(entry)s”", entry=entry), EventForm(setup, active, None), hidden)
    fixes = [step.fix for step in draft.steps]
    links = (
        (_("Remove it"), _link([*fixes, _removal(snapshot, item.id)])),
        (_("Insert before it"), _link(fixes, open=Op.INSERT, item=item.id)),
    )
    return Editor(_("Fix “%(entry)s”", entry=entry), EventForm(setup, active, item.event), hidden, links)


def _describe(draft: Draft, conflict: Conflict) -> Text:
    entry = describe_event(draft.setup, conflict.item.event, conflict.state.active.name)
    return _("Round %(round)d: %(entry)s", round=conflict.state.round, entry=entry)


def _remedies(snapshot: Snapshot, fixes: list[str], conflict: Conflict) -> list[Link]:
    item, event = conflict.item.id, conflict.item.event
    if item < 0:
        return [(_("Leave it out"), _link(fixes[: -item - 1] + fixes[-item:]))]
    links = [
        (_("Remove it"), _link([*fixes, _removal(snapshot, item)])),
        (_("Change it"), _link(fixes, open=Op.REPLACE, item=item)),
    ]
    if conflict.refusal.code == "not-your-turn" and isinstance(event, Activate | Interact):
        active = conflict.state.active
        handed_over = new_fix(
            snapshot, op=Op.REPLACE, item=item, **event_json(event) | {"player": active.seat}
        )
        links.append((_("Give it to %(name)s", name=active.name), _link([*fixes, handed_over])))
        ended = new_fix(snapshot, op=Op.INSERT, item=item, type="end-turn")
        links.append((_("End %(name)s's turn before it", name=active.name), _link([*fixes, ended])))
    return links


def _removal(snapshot: Snapshot, item: int) -> str:
    return new_fix(snapshot, op=Op.REMOVE, item=item)


def _link(fixes: Iterable[str], **more: object) -> str:
    return "?" + urlencode({"fix": list(fixes), **more}, doseq=True)
