"""The order of deployment."""

from dataclasses import dataclass

from tracker.rules.sheet import Seat, Sheet


@dataclass(frozen=True, slots=True)
class DeploymentStep:
    seat: Seat
    reserve: bool


def deployment_steps(sheet: Sheet) -> list[DeploymentStep]:
    """Force Deployment for everyone, then Reserve Deployment. `Sheet.deployed` counts those done."""
    order = sorted(sheet.seats, key=lambda seat: seat.deployment_slot or 0)
    return [DeploymentStep(seat, reserve) for reserve in (False, True) for seat in order]
