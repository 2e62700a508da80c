"""When effects end. One that lasts Player Turns is stretched, so that every opponent plays under it."""

from dataclasses import dataclass

from tracker.rules.play import PlayerState, State
from tracker.rules.setup import Effect, Lasts, Setup
from tracker.rules.text import Text, _


@dataclass(frozen=True, slots=True)
class Expiry:
    """An effect ends with `turn`, which is `player`'s in `round`. No player: it outlasts the game."""

    effect: Effect
    turn: int
    round: int
    player: PlayerState | None

    @property
    def label(self) -> Text:
        if self.player is None:
            return _("Lasts for the rest of the game")
        return _("Ends after %(name)s's turn in round %(round)d", name=self.player.name, round=self.round)


def multiplier(players: int) -> int:
    """A player who is out still has turns, so every seat counts."""
    return players - 1


def last_turn(effect: Effect, players: int) -> int:
    if effect.lasts is Lasts.TURN:
        return effect.turn
    if effect.lasts is Lasts.ROUND:
        return (effect.turn // players + 1) * players - 1
    return effect.turn + effect.player_turns * multiplier(players)


def expiry(state: State, effect: Effect) -> Expiry:
    turn = last_turn(effect, len(state.players))
    return Expiry(
        effect, turn, state.round_of(turn), state.player_of(turn) if turn < state.total_turns else None
    )


def running(setup: Setup, state: State) -> list[Expiry]:
    """Soonest to end first. An effect waits while an undo has taken play back to before it was declared."""
    return [each for each in _expiries(setup, state) if each.effect.turn <= state.turn <= each.turn]


def ending_this_turn(setup: Setup, state: State) -> list[Expiry]:
    return [each for each in _expiries(setup, state) if each.turn == state.turn]


def just_ended(setup: Setup, state: State) -> list[Expiry]:
    """Those that ended with the turn before this one."""
    return [each for each in _expiries(setup, state) if each.turn == state.turn - 1]


def _expiries(setup: Setup, state: State) -> list[Expiry]:
    if state.finished:
        return []
    return sorted((expiry(state, effect) for effect in setup.effects), key=lambda each: each.turn)
