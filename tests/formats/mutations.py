"""Seeded ways to damage a file, for the fuzz tests."""

import copy
import io
import json
import re
import zipfile

ODD_TEXT = [
    *(
        "",
        " ",
        "\0",
        "\ud800",
        "\u202e",
        "İ",
        "ß" * 60,
        "x" * 61,
        "x" * 5000,
        "=1+1",
        "%s %(x)d",
        "{0}",
        "<b>",
        '"',
    ),
    *("-1", "9.0", "1e999", "NaN", "²", "٣", "9" * 5000, "1_0", "bye", "Red", " red ", "yes", "03/04/2025"),
    *("0001-01-01", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2025-02-30", "2958466"),
    *("0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "2025-01-01T00:00:00", "A1", "XFD1048577", "ZZZZ0"),
]
ODD_VALUES = [
    *ODD_TEXT,
    *(
        None,
        True,
        False,
        0,
        1,
        2,
        3,
        4,
        -1,
        21,
        2001,
        32768,
        2**31,
        2**63,
        -(10**30),
        1.5,
        1e308,
        float("nan"),
    ),
    *([], {}, [[]], [None], {"text": 1}, [{}] * 5),
]
ODD_BYTES = [
    *(text.encode("utf-8", "surrogatepass") for text in ODD_TEXT),
    *(
        b",",
        b";",
        b"\t",
        b"\r",
        b"\n",
        b"\xff\xfe",
        b"\xef\xbb\xbf",
        b"\x81",
        b"\xff",
        b"[" * 3000,
        b"sep=;\n",
    ),
]


def damage_bytes(random, content):
    data = bytearray(content)
    for _ in range(random.choice([1, 1, 1, 2, 5])):
        start = random.randrange(len(data) + 1)
        end = start + random.choice([0, 1, 1, 4, 40])
        match random.randrange(6):
            case 0:
                data[start : start + 1] = random.randbytes(1)
            case 1:
                data[start:end] = random.choice(ODD_BYTES)
            case 2:
                data[start:end] = data[start:end] * random.choice([0, 2, 100])
            case 3 if random.random() < 0.3:
                del data[start:]
            case _ if words := list(re.finditer(rb"[\w.:-]+", bytes(data))):
                word = random.choice(words)
                data[word.start() : word.end()] = random.choice([*ODD_BYTES, random.choice(words)[0]])
    return bytes(data)


def _places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def damage_json(random, content):
    """Still JSON, so that the damage reaches past the parser."""
    document = json.loads(content)
    for _ in range(random.choice([1, 1, 2, 3])):
        places = list(_places(document))
        # By name first, or the many events would take nearly all the damage.
        name = random.choice(sorted({str(key) for _, key in places}))
        holder, key = random.choice([place for place in places if str(place[1]) == name])
        other_holder, other_key = random.choice(places)
        if random.random() < 0.15:
            del holder[key]
        else:
            value = other_holder[other_key] if random.random() < 0.2 else random.choice(ODD_VALUES)
            holder[key] = copy.deepcopy(value)
    return json.dumps(document).encode()


def damage_workbook(random, content):
    """Still a ZIP, with one part damaged or missing."""
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(output, "w") as new:
        names = old.namelist()
        victim = random.choice([*names, *[name for name in names if "sheet" in name] * 3])
        for name in names:
            if name != victim:
                new.writestr(name, old.read(name))
            elif random.random() > 0.05:
                new.writestr(name, damage_bytes(random, old.read(name)))
    return output.getvalue()
