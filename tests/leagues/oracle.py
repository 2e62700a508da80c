"""A season's standings worked out the long way, with none of the tracker's code."""

from fractions import Fraction

STANDARD = {4: [7, 5, 3, 1], 3: [7, 4, 1]}


def expected_standings(games, *, guests=(), best=None, scale=STANDARD, adjustments=()):
    """A game is a name (a bye), or a list of (name, Objective Points, survivors[, "conceded"]).

    An adjustment is (name, league points).
    Gives (rank, name, games, league points, Objective Points, survivors) in order.
    """
    earned = {}
    for game in games:
        if isinstance(game, str):
            earned.setdefault(game, []).append((Fraction(sum(scale[4]), 4), 0, 0))
            continue
        keys = {name: (not out, points, 0 if out else alive) for name, points, alive, *out in game}
        ladder = list(zip(sorted(keys.values(), reverse=True), scale[len(game)], strict=True))
        for name, key in keys.items():
            steps = [step for other, step in ladder if other == key]
            earned.setdefault(name, []).append((Fraction(sum(steps), len(steps)), key[1], key[2]))
    totals = {
        name: tuple(map(sum, zip(*sorted(own, reverse=True)[:best], strict=True)))
        for name, own in earned.items()
        if name not in guests
    }
    for name, points in adjustments:
        if name not in guests:
            earned.setdefault(name, [])
            so_far, *tie_breaks = totals.get(name, (0, 0, 0))
            totals[name] = (so_far + Fraction(points), *tie_breaks)
    rows = [
        (1 + sum(other > total for other in totals.values()), name, len(earned[name]), *total)
        for name, total in totals.items()
    ]
    return sorted(rows, key=lambda row: (row[0], row[1].casefold()))


def random_games(random, names, count):
    """Low figures, so that ties of every depth turn up."""
    return [
        random.choice(names)
        if random.random() < 0.1
        else [
            (name, random.randint(0, 2), random.choice((0, 50)), *(["conceded"] * (random.random() < 0.1)))
            for name in random.sample(names, random.choice((3, 4)))
        ]
        for _game in range(count)
    ]


def as_csv(games, guests=()):
    lines = ["game,player,objective points,surviving points,conceded,guest"]
    for number, game in enumerate(games, 1):
        for name, points, alive, *out in [(game, "", "")] if isinstance(game, str) else game:
            label = "bye" if isinstance(game, str) else number
            lines.append(f'{label},"{name}",{points},{alive},{"yes" * bool(out)},{"x" * (name in guests)}')
    return "\n".join(lines).encode()


def rows_of(standings):
    return [(row.rank, row.entrant.name, len(row.awards), *row.totals) for row in standings.rows]


def rows_of_json(document):
    keys = ("rank", "player", "games", "league_points", "objective_points", "surviving_points")
    return [tuple(row[key] for key in keys) for row in document["standings"]]
