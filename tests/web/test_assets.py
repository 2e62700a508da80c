"""What is saved in serving templates, scripts and styles."""

import gzip
import re
import sys
from importlib import import_module
from urllib.parse import urljoin

import pytest
from django.conf import settings
from django.templatetags.static import static

from mib import static as static_files
from mib.shrinking import shrink_script, shrink_style
from mib.template_loader import unindent

SOURCES = settings.STATICFILES_DIRS[0]


def test_indentation_goes_but_words_stay_apart():
    assert unindent("<p>\n  <b>one</b>\n\n  two  three\n</p>") == "<p>\n<b>one</b>\ntwo  three\n</p>"


@pytest.mark.parametrize("tag", ["pre", "textarea"])
def test_text_whose_spacing_shows_is_left_alone(tag):
    element = f'<{tag} id="a">\n  one\n\n    two</{tag}>'
    assert unindent(f"<div>\n  {element}\n  {element}\n</div>") == f"<div>\n{element}\n{element}\n</div>"


@pytest.mark.django_db
def test_a_page_is_served_without_indentation(client):
    page = client.get("/").text
    assert "\n<h1>" in page
    assert "\n " not in page


@pytest.mark.parametrize(("name", "kind"), [("web/base.css", "text/css"), ("web/live.js", "javascript")])
def test_a_file_is_minified_compressed_and_cached(client, name, kind):
    plain = client.get(static(name))
    packed = client.get(static(name), headers={"Accept-Encoding": "gzip, deflate"})
    assert kind in plain["Content-Type"]
    assert "max-age=31536000" in plain["Cache-Control"]
    assert 0 < len(plain.content) < 0.9 * (SOURCES / name).stat().st_size
    assert gzip.decompress(packed.content) == plain.content


@pytest.mark.parametrize(
    ("pattern", "shrink", "library", "function"),
    [("*.js", shrink_script, "rjsmin", "jsmin"), ("*.css", shrink_style, "rcssmin", "cssmin")],
)
def test_a_real_minifier_sees_no_change_in_any_shrunk_file(pattern, shrink, library, function):
    minify = getattr(import_module(library) if sys.platform == "linux" else pytest.skip(library), function)
    sources = {path: path.read_text("utf-8") for path in sorted(SOURCES.rglob(pattern))}
    assert sources
    for name, source in sources.items():
        assert minify(shrink(source)) == minify(source), name


@pytest.mark.parametrize(
    ("source", "shrunk"),
    [
        ("/**\n * Why.\n */\nif (a) {\n  // So.\n  b(1, 2);\n}\n", "if(a){b(1,2);}"),
        ("a = \"b, c\" + ' = ';\nd = `${e} ; f`;", "a=\"b, c\" + ' = ';d = `${e} ; f`;"),
        ("a = b.match(/; (c) /);\nd = 1;", "a = b.match(/; (c) /);\nd=1;"),
        ("a(); // So,\nb();", "a(); // So,\nb();"),
        ("a = b - -c;", "a=b - -c;"),
    ],
)
def test_a_script_loses_only_what_means_nothing(source, shrunk):
    assert shrink_script(source) == shrunk


def test_a_style_keeps_its_strings_and_the_spaces_that_count():
    source = '/* Why. */\n.a :hover,\n.b {\n  content: "c: d, /* e */";\n  top: calc(1px + 2px);\n}\n'
    assert shrink_style(source) == '.a :hover,.b{content:"c: d, /* e */";top:calc(1px + 2px)}'


def test_a_relative_import_stays_within_its_release(client):
    imported = urljoin(static("games/clock.js"), "../web/live.js")
    assert re.fullmatch(r"/static/[0-9a-f]{8}/web/live\.js", imported)
    assert client.get(imported).status_code == 200


@pytest.mark.django_db
@pytest.mark.parametrize("path", ["/static/00000000/web/live.js", "/static/web/live.js"])
def test_no_file_is_served_under_the_name_of_another_release(client, path):
    assert client.get(path).status_code == 404


def test_a_change_to_any_file_changes_the_version(monkeypatch, tmp_path):
    module = tmp_path / "imported.js"
    monkeypatch.setattr(static_files, "_files", lambda: {"imported.js": module})
    module.write_text("one")
    before = static_files.version.__wrapped__()
    module.write_text("two")
    assert static_files.version.__wrapped__() != before
