"""Every style, script and template, against MDN's data for the oldest iPhone that is supported.

Features are found by their names, so a method that shares its name with an older one is missed.
"""

import json
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import django_htmx
import pytest

from tests.support.needs import missing
from tests.support.site import ROOT

pytestmark = pytest.mark.browser

OLDEST = (16, 0)
PACKAGES = ("@mdn/browser-compat-data@8.1.9", "acorn@8.19.2")
HTMX = Path(django_htmx.__file__).parent / "static/django_htmx/htmx-2.min.js"

# What is used all the same, and what happens without it.
EXCUSED = {
    "popover": "fallbacks/popups.js stands in",
    "popovertarget": "fallbacks/popups.js stands in",
    ":popover-open": "fallbacks/popups.css stands in",
    ".hidePopover": "fallbacks/popups.js stands in",
    ".showPopover": "fallbacks/popups.js stands in",
    '"beforetoggle"': "fallbacks/popups.js stands in",
    "color-mix(": "a tint is missing until 16.2, always beside a border that says the same",
    "fetchpriority": "a play page loads a little later",
    "<link fetchpriority": "as above",
    "<script fetchpriority": "as above",
    "field-sizing:": "a blank is as wide as its longest choice, and a box of text scrolls",
    "field-sizing:content": "as above",
    "appearance:base-select": "a choice that is too long for its blank ends in an ellipsis",
    ":picker-icon": "a blank has the usual arrow",
    "user-select:": "-webkit-user-select is beside it",
    ".userActivation": "the phone does not buzz",
    ".wakeLock": "the screen sleeps as usual",
    ".vibrate": "the phone does not buzz",
    '"beforeunload"': "leaving a page that has no network is not asked about",
    '"active"': "our own, and only a namesake",
    ".number": "our own, and only a namesake",
    ".turn": "our own, and only a namesake",
    ".when": "our own, and only a namesake",
    "autofocus": "leagues/question.js scrolls to it",
    "cursor:default": "there is no mouse",
    "cursor:pointer": "there is no mouse",
    "@page": "paper has the usual margins",
    "break-after:avoid": "a printed heading may end a page",
    ".moveBefore": "htmx asks first",
    ".parseHTMLUnsafe": "htmx asks first",
    "Document.parseHTMLUnsafe": "htmx asks first",
    ".startViewTransition": "htmx asks first",
    '"push"': "htmx's own, and only a namesake",
    ".delay": "htmx's own, and only a namesake",
    ".isError": "htmx's own, and only a namesake",
}


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    npm = shutil.which("npm") or missing("No npm. Run `apt install npm`.")
    folder = tmp_path_factory.mktemp("npm")
    options = [
        "--prefix",
        folder,
        "--prefer-offline",
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        "--silent",
    ]
    subprocess.run([npm, "install", *options, *PACKAGES], check=True)
    return folder / "node_modules"


@pytest.fixture(scope="module")
def too_new(modules):
    """The spellings that mean nothing to the oldest iPhone."""
    data = json.loads((modules / "@mdn/browser-compat-data/data.json").read_bytes())
    verdicts = defaultdict(list)
    for area in ("api", "css", "html", "javascript"):
        for path, supported in features(data[area], (area,)):
            for spelling in spellings(*path):
                verdicts[spelling].append(supported)
    return {spelling for spelling, each in verdicts.items() if not any(each)}


def features(tree, path):
    for name, branch in tree.items():
        if name == "__compat":
            yield path, is_supported(branch)
        # The members of a missing interface have everyday names, and its own name is enough to find it by.
        elif path[0] != "api" or len(path) == 1 or is_supported(tree["__compat"]):
            yield from features(branch, (*path, name))


def is_supported(feature):
    support = feature["support"].get("safari_ios", [])

    def version(text):
        return tuple(map(int, text.lstrip("≤").split(".")))

    return any(
        each["version_added"] not in {False, "preview"}
        and not each.keys() & {"prefix", "alternative_name", "flags"}
        and version(each["version_added"]) <= OLDEST < version(each.get("version_removed", "999"))
        for each in (support if isinstance(support, list) else [support])
    )


def spellings(*path):
    match path:
        case "css", "properties", name:
            return [f"{name}:"]
        case "css", "properties", name, value:
            return [f"{name}:{value}"]
        case "css", "types", "length", unit:
            return [f"0{unit}"]
        case "css", "types", *_, name:
            return [f"{name}("]
        case "css", "selectors", name:
            return [f":{name}"]
        case "css", "at-rules", name:
            return [f"@{name}"]
        case "css", "at-rules", "media", name:
            return [f"({name}"]
        case "html", "elements", name:
            return [f"<{name}"]
        case "html", "elements", element, name:
            return [name, f"<{element} {name}"]
        case "html", "global_attributes", name:
            return [name]
        case "api", _, name if name.endswith("_event"):
            return [f'"{name.removesuffix("_event")}"']
        case "api", "Window", name:
            return [f"{name} global", f".{name}"]
        case ("api", name) | ("javascript", "builtins", name):
            return [f"{name} global"]
        case ("api", owner, name) | ("javascript", "builtins", owner, name):
            name = name.removesuffix("_static")
            return [f".{name}", f"{owner}.{name}"]
    return []


def in_styles(source):
    source = re.sub(r'/\*.*?\*/|"[^"]*"', "", source, flags=re.S)
    for prelude in re.findall(r"([^{};]*)\{", source):
        yield from re.findall(r"[@:][a-z-]+|\([a-z-]+(?=[:)])", prelude)
        if re.search(r"@media.*[<>]", prelude):
            yield "(range_syntax"
    if re.search(r"&|;[^{}]*\{|(?:^|[{}])[^@{}]*\{[^{}]*\{", source):
        yield ":nesting"
    for name, value in re.findall(r"([a-z-]+):([^{};]*)[;}]", source):
        yield f"{name}:"
        yield from re.findall(r"[a-z-]+\(", value)
        yield from (f"{name}:{word}" for word in re.findall(r"[a-z-]+", value))
        yield from (f"0{unit}" for unit in re.findall(r"\d([a-z]+)\b", value))


def in_script(source):
    source = re.sub(r"(?m)^ *(//.*|/?\*.*)", "", source)
    yield from re.findall(r'(?<!\.)\.[A-Za-z]\w*|"[a-z]+"', source)
    yield from re.findall(r"\b[A-Z]\w*\.\w+", source)
    yield from (f"{name} global" for name in re.findall(r"(?<![.\w])\w+(?=[.(])", source))
    for selector in re.findall(r"(?:matches|closest|querySelector\w*)\(([\"'`].*?[\"'`])", source):
        yield from re.findall(r":[a-z-]+", selector)


def in_template(source):
    source = re.sub(r"\{%.*?%\}|\{\{.*?\}\}|\{#.*?#\}", " ", source, flags=re.S)
    for element, attributes in re.findall(
        r"<([a-z]+)\b([^<>]*)>", re.sub(r"=(\"[^\"]*\"|'[^']*')", "", source)
    ):
        yield f"<{element}"
        yield from attributes.split()
        yield from (f"<{element} {name}" for name in attributes.split())


READERS = {".css": in_styles, ".js": in_script, ".html": in_template}


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        (".css", "a { color: light-dark(red, blue); }"),
        (".css", "a { color: red; b { color: blue; } }"),
        (".css", "a { text-wrap: balance; }"),
        (".css", "a { height: 2lh; }"),
        (".css", "a:user-invalid { color: red; }"),
        (".css", "@media (scripting: none) { a { color: red; } }"),
        (".css", "@media (width > 9px) { a { color: red; } }"),
        (".js", "Object.groupBy(taps, kind);"),
        (".js", "requestIdleCallback(draw);"),
        (".js", "button.checkVisibility();"),
        (".js", 'addEventListener("scrollend", draw);'),
        (".html", "<search></search>"),
        (".html", '<details name="panel">'),
    ],
)
def test_the_check_knows_what_is_too_new(too_new, kind, source):
    assert too_new.intersection(READERS[kind](source))


def test_nothing_is_too_new_without_an_excuse(too_new):
    used = defaultdict(list)
    for path in [*ROOT.glob("static/**/*"), *ROOT.glob("templates/**/*"), HTMX]:
        if read := READERS.get(path.suffix):
            for spelling in too_new.intersection(read(path.read_text("utf-8"))):
                used[re.sub(r"^<\w+ (?=popover)", "", spelling)].append(path.name)
    assert {spelling: used[spelling] for spelling in used.keys() - EXCUSED} == {}
    assert not EXCUSED.keys() - used


def test_every_script_parses(modules):
    """Safari 16.0 has all of ES2022 but static blocks, and lookbehind from ES2018. iOS 10 has ES2015."""
    scripts = {*ROOT.glob("static/**/*.js"), HTMX}
    early = {ROOT / "static/web/browser.js", *ROOT.glob("static/web/fallbacks/*.js")}
    for options, paths in ((["--ecma2015"], early), (["--ecma2022", "--module"], scripts - early)):
        subprocess.run([modules / ".bin/acorn", "--silent", *options, *paths], check=True)
    assert not [path for path in scripts if re.search(r"\(\?<[=!]|\bstatic\s*\{", path.read_text("utf-8"))]
