"""Posts the queued recaps and keeps the posted ones up to date, in a thread that no request waits for.

A post is tried again only if it certainly did not arrive. An edit can safely be repeated.
"""

import contextlib
import datetime
import logging
import threading
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.db import connection
from django.db.models import Q
from django.utils import timezone, translation

from tracker.leagues.services.editing import editing
from tracker.models import RecapPost, Webhook
from tracker.models.recaps import Problem
from tracker.recaps import discord
from tracker.recaps.discord import CallFailed, Message
from tracker.recaps.selectors import Recap, recap_of

CHECK_SECONDS = 2.0
# The pause after a failure, and the least time between two edits of one message.
PAUSE = datetime.timedelta(minutes=1)
# A recap that could not be sent for this long is no longer news.
GIVE_UP_AFTER = datetime.timedelta(days=3)
# Longer than any call. A post that is still being sent by then was cut off when the server stopped.
REPLY_DUE = datetime.timedelta(minutes=3)

_NOTHING_SENT = (Problem.UNREACHABLE, Problem.RATE_LIMITED)
_MAY_HAVE_ARRIVED = (Problem.NO_REPLY, Problem.SERVER_ERROR)
_NO_PROBLEM = {"problem": "", "status": None}

State = RecapPost.State
logger = logging.getLogger(__name__)


def deliver() -> None:
    """Make every call that is due. A failure pauses only its own webhook."""
    due = Webhook.objects.filter(paused_until__lte=timezone.now())
    for webhook in due.exclude(state=Webhook.State.GONE).select_related("league"):
        try:
            with translation.override(webhook.league.language):
                _deliver_through(webhook)
        except CallFailed as failure:
            _pause(webhook, failure.retry_after)
            if failure.problem is Problem.WEBHOOK_GONE:
                _report(webhook, state=Webhook.State.GONE, **_cause(failure))
        except Exception:
            logger.exception("A recap could not be posted to Discord.")
            _pause(webhook, None)


def _deliver_through(webhook: Webhook) -> None:
    """Check a new webhook, then send and edit its posts until one fails as the next would.

    A hidden league sends nothing new. Its posts are still edited, so that an anonymised name leaves them.
    """
    if webhook.state == Webhook.State.UNCHECKED and not webhook.league.hidden:
        try:
            discord.check(webhook)
        except CallFailed as failure:
            _report(webhook, **_cause(failure))
            raise
        _report(webhook, state=Webhook.State.WORKING, **_NO_PROBLEM)
    outdated = Q(state=State.POSTED) & ~Q(revision=webhook.league.revision)
    unsent = Q(state__in=(State.WAITING, State.SENDING))
    wanted = outdated if webhook.league.hidden else unsent | outdated
    for post in webhook.posts.filter(wanted, due_at__lte=timezone.now()):
        if post.state == State.SENDING:
            _report(post, state=State.UNSURE, problem=Problem.NO_REPLY, status=None)
        elif post.state == State.POSTED:
            _edit(post)
        elif post.queued_at < timezone.now() - GIVE_UP_AFTER:
            _report(post, state=State.FAILED)
        else:
            _send(post)


def _send(post: RecapPost) -> None:
    """Post a recap for the first time."""
    recap, revision = _current_recap(post)
    message = _message(post, recap)
    # Stored before the call, so that neither a crash nor a second server can send it twice.
    waiting = RecapPost.objects.filter(pk=post.pk, state=State.WAITING)
    if not waiting.update(state=State.SENDING, due_at=timezone.now() + REPLY_DUE):
        return
    try:
        message_id, thread_id = discord.post(post.webhook, message)
    except CallFailed as failure:
        if failure.problem in _NOTHING_SENT:
            state = State.WAITING
        else:
            state = State.UNSURE if failure.problem in _MAY_HAVE_ARRIVED else State.FAILED
        _report(post, state=state, due_at=timezone.now(), **_cause(failure))
        if state == State.WAITING or failure.problem is Problem.WEBHOOK_GONE:
            raise
    else:
        ids = {"message_id": message_id, "thread_id": thread_id}
        _report(post, state=State.POSTED, **ids, **_up_to_date(recap.digest, revision))


def _edit(post: RecapPost) -> None:
    """Edit a posted recap if its text or its picture has changed."""
    recap, revision = _current_recap(post)
    if recap.digest != post.digest:
        try:
            discord.edit(post.webhook, post.message_id, post.thread_id, _message(post, recap))
        except CallFailed as failure:
            if failure.problem is Problem.MESSAGE_DELETED:
                _report(post, state=State.FAILED, **_cause(failure))
            elif failure.problem is Problem.REFUSED:
                # It would be refused again, so it waits for the league's next change.
                _report(post, revision=revision, **_cause(failure))
            else:
                # Nobody knows which version the message now shows.
                _report(post, digest="", **_cause(failure))
                raise
            return
    _report(post, **_up_to_date(recap.digest, revision))


def _current_recap(post: RecapPost) -> tuple[Recap, int]:
    """Return a post's recap as the league stands now, and the league's revision."""
    league = post.webhook.league
    league.refresh_from_db()
    return recap_of(league, league.nights.get(pk=post.night_id) if post.night_id else None), league.revision


def _message(post: RecapPost, recap: Recap) -> Message:
    link = urlsplit(post.link)._replace(path=post.webhook.league.get_absolute_url()).geturl()
    return Message(f"{recap.title} · {recap.subtitle}", recap.text(link, markdown=True), recap.picture())


def _up_to_date(digest: str, revision: int) -> dict[str, Any]:
    """Return the values of a post whose message shows the recap with this digest."""
    return {"digest": digest, "revision": revision, "due_at": timezone.now() + PAUSE, **_NO_PROBLEM}


def _cause(failure: CallFailed) -> dict[str, Any]:
    return {"problem": failure.problem, "status": failure.status}


def _pause(webhook: Webhook, seconds: float | None) -> None:
    """Make no call through the webhook for as long as Discord asked, or else for the usual pause."""
    pause = PAUSE if seconds is None else datetime.timedelta(seconds=seconds)
    Webhook.objects.filter(pk=webhook.pk).update(paused_until=timezone.now() + pause)


def _report(row: Webhook | RecapPost, **values: Any) -> None:
    """Store values in a row that may have gone meanwhile, and wake the open pages if they are news."""
    is_news = any(getattr(row, name) != values[name] for name in ("state", "problem") if name in values)
    league = (row if isinstance(row, Webhook) else row.webhook).league
    with editing(league, even_if_closed=True) if is_news else contextlib.nullcontext():
        type(row).objects.filter(pk=row.pk).update(**values)


def _deliver_until(stop: threading.Event) -> None:
    while not stop.wait(CHECK_SECONDS):
        try:
            deliver()
        except Exception:
            logger.exception("The recaps that wait for Discord could not be read.")
            connection.close()
    connection.close()


@contextlib.contextmanager
def delivering() -> Iterator[None]:
    """Deliver recaps in a thread while the block runs. A hanging call does not hold up its end."""
    stop = threading.Event()
    thread = threading.Thread(target=_deliver_until, args=[stop], name="discord", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(CHECK_SECONDS)
