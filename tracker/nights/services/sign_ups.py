"""Who is coming to a league's next night, or to an event."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from tracker.formats.sheets.lookalikes import Lookalikes
from tracker.leagues.selectors.results import Roster
from tracker.leagues.services.editing import editing, local_date
from tracker.leagues.services.roster import enrol, link_sign_ups
from tracker.leagues.wording import out_of_date
from tracker.models import League, Night, SignUp
from tracker.rules.league.season import Entrant
from tracker.rules.names import clean_name, person_key
from tracker.rules.text import Refusal, _

MAX_SIGN_UPS = 500
# A table's worth of friends.
MOST_FOR_A_PHONE = 4


@dataclass(frozen=True, slots=True)
class Coming:
    """One person, who after a merge can have several `rows`. A new name has no id.

    `waiting` is their place on the waiting list, or 0.
    """

    person: Entrant
    rows: list[SignUp]
    waiting: int
    # Set by `with_lookalikes`.
    like: Entrant | None = None

    @property
    def id(self) -> int:
        return self.rows[0].pk

    @property
    def vouched_for(self) -> bool:
        return any(row.vouched_for for row in self.rows)

    def is_among(self, sign_up_ids: Collection[int]) -> bool:
        """Return whether any of this person's sign-ups has one of these ids."""
        return any(row.pk in sign_up_ids for row in self.rows)

    def is_from(self, device: str) -> bool:
        """Return whether this phone signed the person up."""
        return any(row.device == device for row in self.rows)


def taking_sign_ups(league: League) -> bool:
    """Return whether players can sign up now. They cannot once tables are seated or the date has passed."""
    if not league.sign_ups_open or league.closed_at:
        return False
    under_way = league.nights.all() if league.is_event else league.nights.filter(closed=False)
    return not (under_way.exists() or (league.next_night and league.next_night < local_date(league)))


def coming(roster: Roster) -> list[Coming]:
    """Return who has signed up, in order: for the event, for the open night, or else for the next."""
    league = roster.league
    rows = league.sign_ups.all() if league.is_event else league.sign_ups.exclude(night__closed=True)
    people: dict[int | str, tuple[Entrant, list[SignUp]]] = {}
    for row in rows:
        person = person_of(roster, row)
        people.setdefault(_key(person), (person, []))[1].append(row)
    return [
        Coming(person, own, max(0, place - league.cap) if league.cap else 0)
        for place, (person, own) in enumerate(people.values(), 1)
    ]


def with_lookalikes(roster: Roster, listed: list[Coming]) -> list[Coming]:
    """Return the list with each new name's `like` set to a member or earlier name that it resembles."""
    known, marked = Lookalikes(), []
    for person in roster.people if any(not each.person.id for each in listed) else ():
        known.add(person)
    for each in listed:
        alike = [] if each.person.id else known.of(each.person.name)
        marked.append(replace(each, like=alike[0]) if alike else each)
        if not each.person.id:
            known.add(each.person)
    return marked


def person_of(roster: Roster, row: SignUp) -> Entrant:
    """Return the entrant whom a sign-up means. A name that is not on the roster has no id."""
    return roster.person(row.member_id) if row.member_id else roster.find(row.name) or Entrant(row.name)


def _key(person: Entrant) -> int | str:
    """Return what tells sign-ups' people apart: a member's id, or a new name's key."""
    return person.id or person_key(person.name)


def sign_up(league: League, name: str, device: str) -> None:
    """Sign a name up from a phone. Doing it again from the same phone changes nothing."""
    name = clean_name(name)
    with editing(league):
        if not taking_sign_ups(league):
            raise Refusal("sign-ups-closed", _("Sign-ups are closed. Ask the organiser."))
        roster = Roster(league)
        person, listed = roster.find(name) or Entrant(name), coming(roster)
        if same := next((each for each in listed if _key(each.person) == _key(person)), None):
            if same.is_from(device):
                return
            message = _(
                "%(name)s has already signed up, on another phone. If you are someone else, add an initial.",
                name=person.name,
            )
            raise Refusal("name-taken", message, field="name")
        if sum(each.is_from(device) for each in listed) >= MOST_FOR_A_PHONE:
            message = _("One phone can sign up at most %(limit)d players.", limit=MOST_FOR_A_PHONE)
            raise Refusal("too-many", message, field="name")
        if len(listed) >= MAX_SIGN_UPS:
            raise Refusal("too-many", _("The list is full. Ask the organiser."), field="name")
        league.sign_ups.create(member_id=person.id or None, name=person.name, device=device)


def withdraw(league: League, sign_up_id: int, device: str) -> None:
    """Delete a sign-up at the request of the phone that made it, unless the tables have been made."""
    with editing(league):
        for each in coming(Roster(league)):
            if each.is_among([sign_up_id]) and each.is_from(device):
                if each.rows[0].night_id:
                    raise Refusal("seated", _("The tables have been made. Tell the organiser instead."))
                league.sign_ups.filter(pk__in=[row.pk for row in each.rows]).delete()


def remove(league: League, sign_up_ids: Collection[int]) -> list[Entrant]:
    """Delete sign-ups for an organiser, with those phones' earlier ones. Return whose they were."""
    with editing(league):
        roster = Roster(league)
        removed = [each for each in coming(roster) if each.is_among(sign_up_ids)]
        cut_off = {(row.device, _key(each.person)) for each in removed for row in each.rows}
        # With their sign-ups for earlier nights, which would go on telling them the table.
        rows = [
            row.pk for row in league.sign_ups.all() if (row.device, _key(person_of(roster, row))) in cut_off
        ]
        league.sign_ups.filter(pk__in=rows).delete()
        return [each.person for each in removed]


def admit(league: League, sign_up_ids: Collection[int]) -> None:
    """Add the new names of these sign-ups to the roster."""
    with editing(league):
        roster = Roster(league)
        enrol(roster, [each.person for each in coming(roster) if each.is_among(sign_up_ids)])


def identify(league: League, sign_up_id: int, member_id: int) -> None:
    """Record that a sign-up under a new name is really this member's, so that its phone follows them."""
    with editing(league):
        roster = Roster(league)
        if (person := roster.person(member_id)) not in roster.people:
            raise out_of_date()
        _stored_rows(_who_made(roster, sign_up_id)).update(member=person.id, name=person.name)


def vouch_for(league: League, sign_up_id: int, vouched: bool) -> None:
    """Give or take back an organiser's word that a sign-up's phone is that player's and may join their table.

    It cannot be given for a player who is signed up on several phones, as it would not say which is meant.
    """
    with editing(league):
        signed_up = _who_made(Roster(league), sign_up_id)
        if vouched and len({row.device for row in signed_up.rows}) > 1:
            message = _(
                "%(name)s is signed up on more than one phone, so they must scan their table's code.",
                name=signed_up.person.name,
            )
            raise Refusal("several-phones", message)
        _stored_rows(signed_up).update(vouched_for=vouched)


def _who_made(roster: Roster, sign_up_id: int) -> Coming:
    """Return the entry on the current list that has this sign-up. Refuse if it has been withdrawn."""
    for each in coming(roster):
        if each.is_among([sign_up_id]):
            return each
    raise out_of_date()


def _stored_rows(signed_up: Coming) -> QuerySet[SignUp]:
    """Return a query for all of one person's current sign-ups."""
    return SignUp.objects.filter(pk__in=[row.pk for row in signed_up.rows])


def use_for(night: Night) -> None:
    """Attach the current sign-ups to `night`, so that the next list starts empty.

    Call it inside `editing`.
    """
    link_sign_ups(Roster(night.league))
    night.league.sign_ups.filter(night=None).update(night=night)


def forget_strangers(league: League, night: Night | None = None) -> None:
    """Delete the sign-ups whose names never joined the roster, for one night or else for all.

    Call it inside `editing`.
    """
    link_sign_ups(Roster(league))
    (night or league).sign_ups.filter(member=None).delete()
