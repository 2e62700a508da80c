import pytest

from tracker.formats.drawing import fit, font


@pytest.mark.parametrize("letter", "ëñŁőğΝίκοςЖёїǎễƐἈ")
def test_the_font_draws_accented_greek_and_cyrillic_letters(letter):
    face = font(40, "Bold")
    assert bytes(face.getmask(letter)) != bytes(face.getmask("\U0010fffd"))


def test_text_shrinks_before_it_is_cut():
    text, face = fit("A rather long name", 260, 40)
    assert text == "A rather long name"
    assert face.size < 40
    text, face = fit("W" * 60, 260, 40)
    assert text.endswith("…")
    assert face.getlength(text) <= 260
