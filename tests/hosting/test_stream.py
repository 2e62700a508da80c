import pytest

from tests.support.site import Site

NEW_GAME = """
from tracker.models import Game
Game.objects.create(
    play_token="p", watch_token="w", points_limit=1, civilian_ph=1, civilian_wip=1, civilian_bs=1, revision=4
)
"""


def change(site, **fields):
    site.python(f"from tracker.models import Game; Game.objects.update(**{fields})")


def news(response):
    """The stream's lines, without blank ones and heartbeats."""
    last = None
    for line in response.iter_lines():
        if line and line != last:
            last = line
            yield line


def test_a_stream_follows_a_game_until_its_link_is_replaced(site):
    site.python(NEW_GAME)
    with site.client() as client:
        with client.stream("GET", "/live/play/p") as play, client.stream("GET", "/live/watch/w") as watch:
            assert play.headers["content-type"] == "text/event-stream"
            assert "content-encoding" not in play.headers
            playing, watching = news(play), news(watch)
            assert (next(playing), next(watching)) == ("data: 4", "data: 4")
            change(site, revision=5, play_token="new")
            assert list(playing) == ["event: gone", "data: gone"]
            assert next(watching) == "data: 5"
        for path in ("play/p", "play/w", "watch/new", "other/w", "play/", "play/%00", "play/" + "x" * 500):
            assert client.get(f"/live/{path}").status_code == 404
        assert client.post("/live/watch/w").status_code == 405


@pytest.mark.parametrize("workers", [1, 2])
def test_stopping_the_server_ends_open_streams_cleanly(tmp_path, database_url, workers):
    with Site(tmp_path / "site", database_url, workers=workers) as site, site.client() as client:
        site.python(NEW_GAME)
        with client.stream("GET", "/live/play/p") as response:
            lines = news(response)
            assert next(lines) == "data: 4"
            site.stop()
            assert list(lines) == []
    assert "ERROR" not in site.output
