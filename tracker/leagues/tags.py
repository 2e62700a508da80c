from collections.abc import Iterable
from fractions import Fraction

from django import template

from tracker.rules.league.points import figure

register = template.Library()
register.filter("figure", figure)


@register.filter
def steps(points: Iterable[Fraction]) -> str:
    return "/".join(str(figure(step)) for step in points)
