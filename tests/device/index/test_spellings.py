"""What people type finds what they wrote, with the bundled table. The texts are model-written."""

from pathlib import Path

import pytest

import bitlex

TABLE = bitlex.load()
OTHERS = ["buy oat milk", "water the plants", "meeting moved to Friday"]

# query: the note that it must find first, then notes that must not come before it
FOUND = {
    "bjorn": ["ring Björn", "born in May"],
    "resume": ["send my résumé"],
    "nunez": ["Núñez signed"],
    "acucar": ["comprar açúcar"],
    "елка": ["ёлка на праздник"],
    "Siobhán": ["ask Siobhan"],
    "mueller": ["Frau Müller"],
    "muller": ["Frau Müller"],
    "müller": ["Frau Mueller"],
    "lodz": ["train to Łódź"],
    "soren": ["lunch with Søren"],
    "nguyen": ["Nguyễn replied"],
    "οδος": ["η ΟΔΌΣ μας"],
    "كتاب": ["كِتَاب جديد"],
    "שלום": ["שָׁלוֹם עולם"],
    "らーめん": ["ラーメンを食べる", "明天去北京"],
    "obrien": ["see O’Brien"],
    "iptal": ["İPTAL edilen sipariş"],
    "ışık": ["IŞIK faturası"],
    "größe": ["GRÖSSE 42"],
    "2025550143": ["plumber 202-555-0143", "vet 202-555-0177"],
    "202-555-0177": ["vet 2025550177", "plumber 202-555-0143"],
    "+1 202 555 0177": ["vet 2025550177", "plumber 202-555-0143"],
    "202 5550143": ["plumber +1 (202) 555-0143", "room 202"],
    "0177": ["vet 2025550177"],
    "BA 2490": ["flight BA2490", "flight BA 2491"],
    "BA2490": ["flight BA 2490", "flight BA2491"],
    "XR500": ["filter XR-500", "filter XR-550", "error 500"],
    "1450": ["Rent is $1,450, due on the first of each month", "1500", "coffee 14.50"],
    "1,450": ["the rent went up to 1450", "page 450"],
    "٢٠٢٤": ["tax for 2024"],
    "60k": ["oil change at 60,000 miles"],
    "3 pm": ["dentist on Tuesday at 3pm", "level 3"],
    "3pm": ["dentist on Tuesday at 3 pm"],
    "wifi": ["the Wi-Fi at the office"],
    "e-mail": ["send an email"],
    "C++": ["learn C++ templates", "learn C# generics", "learn C"],
    "C#": ["learn C# generics", "learn C++ templates", "learn C"],
    "c": ["learn about C pointers and arrays", "C#", "C++"],
    "#work": ["slides #work", "work slides"],
    "§": ["§ 12 lease"],
    "หมอฟัน": ["พรุ่งนี้ไปหาหมอฟันตอนบ่าย", "ซื้อนมและไข่"],
    "นม ": ["ซื้อนมและไข่"],
    "ไปหมอฟันวันนี้": ["พรุ่งนี้ไปหาหมอฟันตอนบ่าย", "ซื้อนมและไข่"],
    "치과 ": ["치과에 가기"],
    "termin": ["Zahnarzttermin am Montag"],
    "zahnarzt ": ["Zahnarzttermin am Montag"],
    "amt ": ["Brief ans Finanzamt"],
    "log out": ["sign out", "sign in"],
    "log in": ["sign in", "sign out"],
    "vimeo": ["the Vimeo account of the marketing team", "video"],
    "share on vimeo": ["share the draft on Vimeo by Friday", "share on video"],
    "🍕": ["pizza dough recipe"],
    "birthday": ["🎂 Anna"],
}


def index_of(texts):
    notes = bitlex.TextIndex(TABLE)
    notes.add(texts)
    return notes


def found(texts, query):
    return [hit.text for hit in index_of(texts).search(query)]


@pytest.mark.parametrize("crowded", [False, pytest.param(True, marks=pytest.mark.desktop)])
def test_each_spelling_finds_its_note_first(crowded):
    """Few notes are all scored. Among many, the postings have to find it first."""
    crowd = index_of([f"{text} {'again ' * (n % 5)}" for text in OTHERS for n in range(60)])
    firsts = {}
    for query, texts in FOUND.items():
        notes = index_of(crowd if crowded else OTHERS)
        notes.add(texts[::-1])
        firsts[query] = [hit.text for hit in notes.search(query, 1)]
    assert firsts == {query: texts[:1] for query, texts in FOUND.items()}


@pytest.mark.parametrize(("exact", "folded"), [("résumé", "resume"), ("resume", "résumé")])
def test_an_exact_spelling_ranks_above_a_folded_one_in_a_shorter_note(exact, folded):
    texts = [f"please send the {exact} to Anna before the office closes", folded]
    assert found(texts, exact) == texts
    assert found([f"my {folded}", f"my {exact}"], f"my {exact}")[0] == f"my {exact}"


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("कम ", "काम"),
        ("कल ", "कली"),
        ("か ", "が"),
        ("мои ", "мой"),
        ("rent ", "parent"),
        ("4821 ", "48213"),
        ("1450 ", "1451"),
        ("北京", "明天"),
    ],
)
def test_another_word_that_looks_alike_is_not_found(query, text):
    assert found([text, *OTHERS], query) == []


@pytest.mark.parametrize("run", ["1234567891" * 40, "".join(map(chr, range(0xE01, 0xE29))) * 10])
def test_a_run_longer_than_a_passage_is_found_whole_and_across_the_cut(run):
    for text, query in (
        (run, run),
        (f"code {run}", run),
        (f"{run[:316]}77zz88zz{run}", "77zz88zz"),
    ):
        assert found([*OTHERS, text], query)[:1] == [text]


def test_most_of_sixty_hard_queries_find_their_note_first():
    folder = Path(__file__).parent / "cases"
    notes, queries = (
        [line.split("\t") for line in (folder / name).read_text("utf-8").splitlines()[1:]]
        for name in ("notes.tsv", "queries.tsv")
    )
    index = index_of(dict(notes))
    right = [[hit.id for hit in index.search(query, 1)] == [id] for _, query, id in queries]
    assert sum(right) >= 45


def test_a_name_with_a_symbol_is_parted_from_unspaced_text_before_it():
    (hit,) = index_of({"study": "학습c++"}).search("학습 ")
    assert hit.spans == [(0, 2)]
