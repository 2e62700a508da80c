from django.db import models

from tracker.models.games import Game, Player


class Entry(models.Model):
    """One line of a game's append-only history, ordered by `seq`.

    `kind` is a timeline Op, "report" for a tap that could not be counted as it came, or the name of an action
    that changed the setup. An event's fields are in `data`, except that a success keeps them in its
    ObjectiveActivation or CivilianInteraction. So is whom the line was about. Secrets are never here.
    """

    game = models.ForeignKey(Game, models.CASCADE, related_name="entries", db_index=False)
    seq = models.PositiveIntegerField()
    kind = models.CharField(max_length=30)
    target = models.PositiveIntegerField(null=True)
    data = models.JSONField(default=dict)
    phone = models.PositiveIntegerField(null=True)
    phone_seat = models.PositiveSmallIntegerField(null=True)
    # On the first entry of each request, so that a request sent twice is stored once.
    request_key = models.CharField(max_length=64, null=True)  # noqa: DJ001 (nulls do not clash in the constraint)
    # Unknown for an imported event that came without a time.
    at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["seq"]
        constraints = [
            models.UniqueConstraint(fields=["game", "seq"], name="one_entry_per_seq"),
            models.UniqueConstraint(fields=["game", "request_key"], name="one_entry_per_request"),
        ]

    def __str__(self) -> str:
        return f"Entry {self.seq}: {self.kind}"


class ObjectiveActivation(models.Model):
    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="activation")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="activations")
    marker = models.CharField(max_length=1)
    trooper = models.TextField(blank=True)
    slowpoke = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Activation of {self.marker}"


class CivilianInteraction(models.Model):
    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="interaction")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="interactions")
    civilian = models.CharField(max_length=1)
    trooper = models.TextField(blank=True)
    special = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Interaction with Civilian {self.civilian}"
