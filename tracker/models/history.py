from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from tracker.models.accounts import Organiser
from tracker.models.leagues import MAX_REASON_LENGTH, League, Member, Night, SheetImport
from tracker.models.matches import Match, MatchResult
from tracker.models.personal import PersonalData


class LeagueChange(models.Model):
    """One line of a league's public history. It names people by reference, so renaming reaches it."""

    class Kind(models.TextChoices):
        TRACKED = "tracked"
        ENTERED = "entered"
        SUBMITTED = "submitted"
        CORRECTED = "corrected"
        APPROVED = "approved"
        REJECTED = "rejected"
        RECONSIDERED = "reconsidered"
        AMENDED = "amended"
        VOIDED = "voided"
        RESTORED = "restored"
        BYE_GIVEN = "bye-given"
        BYE_TAKEN = "bye-taken"
        REDATED = "redated"
        IMPORTED = "imported"
        IMPORT_UNDONE = "import-undone"
        REVERTED = "reverted"
        MEMBER_CHANGED = "member-changed"
        MERGED = "merged"
        UNMERGED = "unmerged"
        ADJUSTED = "adjusted"
        UNADJUSTED = "unadjusted"
        RESCORED = "rescored"
        CLOSED = "closed"
        REOPENED = "reopened"

    league = models.ForeignKey(League, models.CASCADE, related_name="changes")
    kind = models.CharField(max_length=20, choices=Kind)
    at = models.DateTimeField(default=timezone.now)
    # Empty when players did it.
    by = models.ForeignKey(Organiser, models.RESTRICT, null=True, related_name="+")
    reason = models.CharField(max_length=MAX_REASON_LENGTH, blank=True)
    match = models.ForeignKey(Match, models.CASCADE, null=True, related_name="changes")
    result = models.ForeignKey(MatchResult, models.CASCADE, null=True, related_name="+")
    # The result that counted until then.
    previous = models.ForeignKey(MatchResult, models.CASCADE, null=True, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="changes")
    other_member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    night = models.ForeignKey(Night, models.CASCADE, null=True, related_name="changes")
    sheet_import = models.ForeignKey(SheetImport, models.SET_NULL, null=True, related_name="changes")
    # The values that changed, by the name of their field in the match, member, night or league.
    # An imported correction's `before` also has the id of any waiting result that it replaced.
    before = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    after = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    personal = PersonalData(
        league="league", member="member", names=("before.name", "after.name"), text=("reason",)
    )

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Change {self.pk}: {self.kind}"
