from django import template

from tracker.rules.league.points import figure

register = template.Library()
register.filter("figure", figure)
