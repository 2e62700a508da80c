from tracker.models.accounts import Organiser
from tracker.models.entries import CivilianInteraction, Entry, ObjectiveActivation
from tracker.models.games import Game, Phone, Player
from tracker.models.results import Result, ResultLine
from tracker.models.site import SigningKey

__all__ = [
    "CivilianInteraction",
    "Entry",
    "Game",
    "ObjectiveActivation",
    "Organiser",
    "Phone",
    "Player",
    "Result",
    "ResultLine",
    "SigningKey",
]
