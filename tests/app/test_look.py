import random
from itertools import product
from pathlib import Path

import pytest

from bitlex_app.ui import icons
from bitlex_app.ui.palette import DARK, LIGHT
from bitlex_app.ui.text import fonts
from bitlex_app.ui.text.emoji import EmojiFont
from bitlex_app.ui.text.runs import continues_cluster, is_rtl, runs
from bitlex_app.ui.text.wrapping import wrapped


def contrast(*colours):
    """As WCAG 2 defines it."""

    def luminance(colour):
        values = [byte / 255 for byte in bytes.fromhex(colour[1:])]
        r, g, b = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in values)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("p", [LIGHT, DARK])
def test_text_stands_out_from_every_background(p):
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    pairs = product(
        (p.text, p.muted, p.accent, p.danger), (p.page, p.card, p.tint, p.mark, p.danger_tint)
    )
    assert min(contrast(*pair) for pair in pairs) >= 4.5
    assert contrast(p.differ, p.card) >= 3


def test_the_icon_font_has_every_icon_and_no_other():
    font = pytest.importorskip("fontTools.ttLib").TTFont(icons.FONT)
    assert {*map(chr, font.getBestCmap())} == {*icons.GLYPHS.values()}


def forget_fonts():
    for cached in (fonts.font_of, fonts._emoji_fonts, fonts._installed):
        cached.cache_clear()


@pytest.fixture
def noto():
    path = next(Path("/usr/share/fonts").rglob("NotoColorEmoji.ttf"), None)
    return path or pytest.skip("fonts-noto-color-emoji is not installed")


def test_every_emoji_and_ligature_has_the_png_that_fonttools_reads(noto):
    peer, ours = pytest.importorskip("fontTools.ttLib").TTFont(noto), EmojiFont(noto)
    bitmaps = peer["CBDT"].strikeData[0]
    characters = {name: chr(point) for point, name in peer.getBestCmap().items()}
    expected = {text: name for name, text in characters.items() if name in bitmaps}
    for first, ligatures in peer["GSUB"].table.LookupList.Lookup[0].SubTable[0].ligatures.items():
        for each in ligatures:
            expected["".join(map(characters.get, [first, *each.Component]))] = each.LigGlyph
    assert len(expected) > 3000
    for text, name in expected.items():
        assert [*ours.pngs(f"{text}\ufe0f")] == [bitmaps[name].imageData], text
    assert [*ours.pngs("🇫🇷👍🏽☕")] == [
        png for text in ("🇫🇷", "👍🏽", "☕") for png in ours.pngs(text)
    ]


@pytest.fixture
def system(tmp_path, monkeypatch, noto):
    names = ["Devanagari-VF.ttf", "Thai-Regular.ttf", "Thai-Bold.ttf", "CJK-Regular.ttc"]
    for name in names:
        (tmp_path / f"NotoSans{name}").touch()
    (tmp_path / "NotoColorEmoji.ttf").write_bytes(b"COLR")  # as from Android 13
    (tmp_path / "NotoColorEmojiLegacy.ttf").symlink_to(noto)
    monkeypatch.setattr(fonts, "SYSTEM", (tmp_path, tmp_path / "missing"))
    forget_fonts()
    yield
    forget_fonts()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("café “Ωμέγα” мир", ["Roboto"]),
        ("a नमस्ते जी", ["Roboto", "NotoSansDevanagari-VF.ttf"]),
        ("ไทย", ["NotoSansThai-Regular.ttf"]),
        ("字かカー한。「", ["NotoSansCJK-Regular.ttc"]),
        ("✓", ["DejaVuSans.ttf"]),
        ("🂡", ["DejaVuSans.ttf"]),  # it is among the emoji, but has no bitmap
        ("a\ufe0f", ["Roboto"]),
        ("☕✌🏽👍🏽👨\u200d👩\u200d👧🇫🇷❤\ufe0f1\ufe0f\u20e3", ["NotoColorEmojiLegacy.ttf"]),
    ],
)
def test_each_script_takes_the_systems_font(system, text, expected):
    assert [run.font.name.rpartition("/")[2] for run in runs(text, False)] == expected


@pytest.mark.parametrize(
    ("typed", "seen"),  # capitals stand for Hebrew letters, as in UAX 9's own examples
    [
        ("car means CAR.", "car means RAC."),
        ("CAR MEANS car.", ".car SNAEM RAC"),
        ("he said THE VALUES ARE 123, 456, OK.", "he said KO ,456 ,123 ERA SEULAV EHT."),
        ("AT 10:30 COSTS 5%", "5% STSOC 10:30 TA"),
        ("CALL room 12 NOW", "WON room 12 LLAC"),
    ],
)
def test_mixed_directions_are_put_in_the_order_that_they_are_seen(typed, seen):
    hebrew = {ord("A") + at: 0x5D0 + at for at in range(26)}
    line = typed.translate(hebrew)
    parts = (line[run.start : run.end][:: -1 if run.rtl else 1] for run in runs(line, is_rtl(line)))
    assert "".join(parts) == seen.translate(hebrew)


def test_any_text_is_wrapped_within_its_room_and_nothing_is_lost():
    draw = random.Random(0)
    parts = [
        " ",
        " ",
        "\n",
        "word",
        "-",
        "字",
        "مرحبا",
        "👍🏽",
        "🇫🇷",
        "e\u0301",
        "12",
        "x" * 30,
        "✓",
    ]
    for _ in range(300):
        text, room = "".join(draw.choices(parts, k=draw.randrange(40))), draw.randrange(4, 30)
        lines = wrapped(text, room, 0, len)
        assert all(
            len(line.text) <= room and not continues_cluster(text, line.start) for line in lines
        )
        assert "".join("".join(line.text for line in lines).split()) == "".join(text.split())
        for line in lines:
            covered = [at for run in runs(line.text, line.rtl) for at in range(run.start, run.end)]
            assert sorted(covered) == [*range(len(line.text))]
        two = wrapped(text, room, 2, len)
        assert two == lines or (len(two), two[1].text[-1], len(two[1].text) <= room) == (
            2,
            "…",
            True,
        )


@pytest.mark.parametrize(
    ("word", "shown"),
    [
        ("two", "one two three four five s…"),
        ("five", "…four five six seven eigh…"),
        ("nine", "…six seven eight nine"),
    ],
)
def test_a_marked_word_keeps_the_words_on_both_sides(word, shown):
    text = "one two three four five six seven eight nine"
    at = text.index(word)
    assert [line.text for line in wrapped(text, 26, 1, len, range(at, at + len(word)))] == [shown]


def test_a_marked_word_is_brought_into_view():
    text = "one two three four five six seven eight nine"
    (line,) = wrapped(text, 16, 1, len, range(28, 33))
    assert (line.text[28 - line.start : 33 - line.start], line.text[0]) == ("seven", "…")
