from collections.abc import Iterable
from fractions import Fraction

from django import template

from tracker.leagues.screens.history import counts_text
from tracker.rules.league.points import figure
from tracker.rules.league.season import Entrant

register = template.Library()
register.filter("figure", figure)
register.filter("counts_text", counts_text)


@register.filter
def names(people: Iterable[Entrant]) -> str:
    return " · ".join(person.name for person in people)


@register.filter
def signed(points: Fraction) -> str:
    return f"{'−' if points < 0 else '+'}{figure(abs(points))}"


@register.filter
def steps(points: Iterable[Fraction]) -> str:
    return "/".join(str(figure(step)) for step in points)
