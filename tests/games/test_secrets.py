"""A secret is secret in all its parts, also on a phone that is passed round."""

import re

import pytest

from tests.factories import GameFactory
from tests.formats.test_army_code import encoded, packed
from tests.games.phones import Phone, stored
from tests.taps import tap
from tracker.models import Entry

pytestmark = pytest.mark.django_db

CODE = encoded(packed(name=b"Nine Tikbalangs"))
SECRETS = (CODE, "Nine Tikbalangs", "Two medics")


@pytest.fixture
def owner():
    phone = Phone(GameFactory())
    phone.play(tap("army-code", player=0, army_code=CODE), tap("slowpokes", player=0, slowpokes="Two medics"))
    return phone


def test_a_lists_name_is_as_private_as_its_code(owner):
    other, watch = Phone(owner.game), f"/w/{owner.game.watch_token}/"
    pages = [other.look(path) for path in ("", "notes/", "log/")]
    pages += [
        other.client.get(path).text for path in (watch, watch + "record.json", other.link + "record.json")
    ]
    pages.append(str(list(Entry.objects.values_list("data"))))
    assert [secret for secret in SECRETS for page in pages if secret in page] == []
    owner.play(tap("end-game", count="everything", turn=0))
    assert all(secret in other.client.get(watch + "record.json").text for secret in SECRETS)


def test_a_saved_secret_is_only_in_a_popup_that_must_be_opened(owner):
    page = owner.look("notes/")
    assert all(secret in page for secret in SECRETS)
    outside = re.sub(r'<div id="[\w-]+" class="popup" popover>.*?</div>', "", page, flags=re.S)
    assert not any(secret in outside for secret in SECRETS)


def test_a_note_is_erased_only_on_purpose_and_by_its_phone(owner):
    owner.play(tap("slowpokes", player=0, slowpokes=""))
    Phone(owner.game).play(tap("slowpokes", player=0, clear=True))
    assert stored(owner.game).setup.seat(0).slowpokes.text == "Two medics"
    owner.play(tap("slowpokes", player=0, clear=True))
    assert stored(owner.game).setup.seat(0).slowpokes is None
