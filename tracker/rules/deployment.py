"""The order of deployment."""

from dataclasses import dataclass

from tracker.rules.setup import Seat, Setup


@dataclass(frozen=True, slots=True)
class DeploymentStep:
    seat: Seat
    reserve: bool


def deployment_steps(setup: Setup) -> list[DeploymentStep]:
    """Force Deployment for everyone, then Reserve Deployment. `Setup.deployed` counts those done."""
    order = sorted(setup.seats, key=lambda seat: seat.deployment_slot or 0)
    return [DeploymentStep(seat, reserve) for reserve in (False, True) for seat in order]
