"""Results sheets of any size."""

import datetime
from random import Random

TABLES_A_NIGHT = 25


def sheet_of(rows, players, *, after=0, corrected=False):
    """Games of four, on the nights that follow `after` games. `corrected` changes one figure in each."""
    random, lines = Random(after), ["round,date,table,player,objective points,surviving points"]
    for number in range(after, after + rows // 4):
        night, table = divmod(number, TABLES_A_NIGHT)
        if table == 0 or number == after:
            field = random.sample(range(players), 4 * TABLES_A_NIGHT)
        date = datetime.date(2020, 1, 1) + datetime.timedelta(7 * night)
        for seat in range(4):
            points, survivors = random.randint(0, 15), random.randint(1, 299) + (corrected and seat == 0)
            lines.append(f"{night + 1},{date},{table + 1},Player {field.pop()},{points},{survivors}")
    return "\n".join(lines).encode()
