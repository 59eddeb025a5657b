"""Documents are read with their headings, and one that cannot be read spoils no other."""

import io
import random
import sys
import warnings
from contextlib import suppress

import pypdf
import pytest

from bitlex import BitlexError, BitlexWarning
from bitlex_files.notes import read_documents
from tests.archives import zipped
from tests.files.test_fuzz import ROUNDS, damaged, damaged_inside

ROOF, GARDEN = "Clear the gutters twice a year.", "Mow the lawn in May and in June."
PARAGRAPHS = [("Roof", True), (ROOF, False), ("Garden", True), (GARDEN, False)]


def word(paragraphs=PARAGRAPHS, prologue=""):
    style = '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>'
    body = "".join(
        f"<w:p>{style * is_heading}<w:r><w:t>{text}</w:t></w:r></w:p>"
        for text, is_heading in paragraphs
    )
    w = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    xml = f'{prologue}<w:document xmlns:w="{w}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": xml})


def pdf(paragraphs=PARAGRAPHS, heading="/Plain 16", outline=(), password=None, blank_pages=0):
    writer = pypdf.PdfWriter()
    page, generic = writer.add_blank_page(600, 800), pypdf.generic
    fonts = b"<</Font <</Plain <</Subtype /Type1 /BaseFont /Helvetica>>"
    fonts += b"/Bold <</Subtype /Type1 /BaseFont /Helvetica-Bold>> >> >>"
    page[generic.NameObject("/Resources")] = generic.read_object(io.BytesIO(fonts), None)
    lines = (
        f"{heading if big else '/Plain 11'} Tf ({text}) Tj 0 -20 Td" for text, big in paragraphs
    )
    content = generic.ContentStream(None, None)
    content.set_data(f"BT 50 700 Td {' '.join(lines)} ET".encode())
    page.replace_contents(content)
    page.compress_content_streams()
    for title in outline:
        writer.add_outline_item(title=title, page_number=0)
    for _ in range(blank_pages):
        writer.add_blank_page()
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def with_broken_page(content):
    start = content.index(b"stream\n") + len(b"stream\n")
    return content[:start] + bytes(20) + content[start + 20 :]


def sections(path):
    found = read_documents([path], "section")
    return {id.removeprefix(str(path)): text for id, text in found.items()}


DOCUMENTS = {
    "atx.md": f"# *Roof* {{#top}}\n{ROOF}\n\n# [Garden](garden.md) #\n{GARDEN}",
    "setext.md": f"Roof\n==\n{ROOF}\n\nGarden\n======\n{GARDEN}",
    "a.rst": ":orphan:\n\n====\nRoof\n====\n\nClear the\n*gutters* twice a year.\n\n.. _g:\n\n"
    "======\nGarden\n======\n\n.. index:: grass\n\n"
    "Mow the :term:`lawn <grass>` in May and in June.",
    "a.html": f'<title>Roof | Site</title><nav><h2>Menu</h2></nav><h1>Roof<a class="headerlink">¶'
    f'</a></h1><p>{ROOF}<div role="navigation"><div>Up</div>Next</div><h1>Garden</h1>{GARDEN}',
    "a.docx": word(),
    "sized.pdf": pdf(),
    "bold.pdf": pdf(heading="/Bold 11"),
    "outline.pdf": pdf(heading="/Plain 11", outline=["1. Roof", "2. Garden"]),
    "no printing.pdf": pdf(password=""),
    "a PDF without a suffix": pdf(),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_is_one_note_or_one_for_each_heading(file, name):
    path = file(DOCUMENTS[name], name)
    (whole,) = read_documents([path]).values()
    assert whole.split() == f"# Roof {ROOF} # Garden {GARDEN}".split()
    assert {id: text.split() for id, text in sections(path).items()} == {
        "#roof": f"# Roof {ROOF}".split(),
        "#garden": f"# Garden {GARDEN}".split(),
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "# A\n- ```\n  # code\n  ```\n<!--\n# old\n-->\n```\n# code\n```\n# B\nb"),
        ("a.rst", "A\n=\n::\n\n  # code\n  ```\n\n.. code-block:: sh\n  :x:\n\n  # c\n\nB\n=\nb"),
        ("a.html", "<h1>A</h1><pre># code\n~~~</pre><h1>B</h1>b"),
        ("a.docx", word([("A", True), ("# of rooms", False), ("B", True), ("b", False)])),
    ],
    ids=range(4),
)
def test_code_is_no_heading_and_hides_none(file, name, content):
    assert list(sections(file(content, name))) == ["#a", "#b"]


def test_sections_get_distinct_ids_and_none_is_a_heading_alone(file):
    text = "Intro\n# Use it!\n## Notes\none\n## Notes\ntwo\n## Notes 1\nthree\n## To do"
    assert sections(file(text, "Guide.md")) == {
        "": "Guide\nIntro",
        "#notes": "# Use it!\n## Notes\none",
        "#notes-1": "## Notes\ntwo",
        "#notes-1-1": "## Notes 1\nthree\n## To do",
    }


def test_sphinxs_directives_keep_their_text(file):
    text = ".. class:: Queue(size)\n\n   Holds :class:`~queue.Item` and ``None``."
    assert sections(file(text, "q.rst")) == {"": "q\nQueue(size)\n\nHolds queue.Item and None."}


def test_front_matter_gives_the_title_and_metadata(file):
    text = "---\ntitle: Returns\nyear: 2026\ncode: 007\ntags: [shop, post]\n---\n## When\nSoon"
    found = read_documents([file(text, "help/orders/index.md").parents[1]])
    assert list(found.values()) == ["# Returns\n## When\nSoon\n\n2026, 007, shop, post"]
    place = {"file": "orders/index.md", "folder": ["orders"]}
    fields = {"title": "Returns", "year": 2026, "code": "007", "tags": ["shop", "post"]}
    assert found.metadata == [place | fields]


def test_embedded_images_are_dropped_and_do_not_count_towards_the_limit(file):
    text = f"# Loft\n![plan](data:image/png;base64,{'QUJD' * 2_000_000}) upstairs"
    assert sections(file(text, "a.md")) == {"#loft": "# Loft\n![plan]() upstairs"}


def test_no_document_makes_its_reader_open_another_file(file):
    secret = file("zxsecret", "secret.txt")
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    directives = (
        f"include:: {secret}",
        *(f"{d}\n   :file: {secret}" for d in ("raw:: html", "csv-table::")),
    )
    file("\n\n".join(["text", *(f".. {d}" for d in directives)]), "in/a.rst")
    file(word([("a &e;", False)], entity), "in/a.docx")
    folder = file(f"{entity}<en-export><note><title>&e;</title></note></en-export>", "in/a.enex")
    with pytest.warns(BitlexWarning, match="a.enex"):
        assert "zxsecret" not in str(read_documents([folder.parent]))


UNREADABLE = {
    "cut.pdf": (pdf()[:300], "damaged"),
    "page.pdf": (with_broken_page(pdf()), "damaged"),
    "empty.pdf": (b"", "damaged"),
    "locked.pdf": (pdf(password="x"), "encrypted"),
    "scan.pdf": (pdf([]), "scanned"),
    "cut.docx": (word()[:100], "damaged"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(99), "encrypted"),
    "scan.docx": (word([]), "scanned"),
    "binary.md": (bytes(range(256)), "binary data"),
    "long.rst": ("a" * 10_001, "limit of 10,000"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_document_is_named_and_the_rest_of_its_folder_is_read(file, name):
    content, cause = UNREADABLE[name]
    path, other = file(content, f"docs/{name}"), file(pdf(), "docs/z.pdf")
    with pytest.warns(BitlexWarning, match=f"left out .*{name}: .*{cause}"):
        assert list(read_documents([path.parent])) == [str(other)]
    with pytest.raises(BitlexError, match=f"{name}: .*{cause}"):
        read_documents([path])


def test_a_pdf_that_is_mostly_scanned_is_read_with_a_warning(file):
    with pytest.warns(BitlexWarning, match="a.pdf: 2 of its 3 pages have no text"):
        assert len(sections(file(pdf(blank_pages=2), "a.pdf"))) == 2


def test_a_pdfs_lines_are_unwrapped_and_its_contents_are_left_out(file):
    lines = ["Roof . . . . . . . . 3", "Clear the gut-", "ters twice", "a year."]
    assert sections(file(pdf([(line, False) for line in lines]), "a.pdf")) == {"": f"a\n{ROOF}"}


def test_a_missing_library_is_named_with_its_extra(file, monkeypatch):
    monkeypatch.setitem(sys.modules, "mammoth", None)
    with pytest.raises(BitlexError, match=r'a\.docx: .*pip install "bitlex\[documents\]"'):
        read_documents([file(word(), "a.docx")])


@pytest.mark.parametrize("name", ["atx.md", "a.rst", "a.html", "a.docx", "outline.pdf"])
def test_a_damaged_document_raises_nothing_but_a_bitlex_error(file, name):
    content = word([(ROOF * 30, True)]) if name == "a.docx" else DOCUMENTS[name]  # mostly text
    seed, rng, results = file(content).read_bytes(), random.Random(name), 0
    warnings.simplefilter("ignore", BitlexWarning)
    for damage in [damaged, damaged_inside if name == "a.docx" else damaged] * ROUNDS:
        with suppress(BitlexError):
            results += all(map(str.encode, sections(file(damage(seed, rng), name)).values()))
    assert results
