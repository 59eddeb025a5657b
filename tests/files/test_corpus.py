import gzip
import json
import re
import tracemalloc
from xml.sax.saxutils import escape

import pytest

from bitlex.errors import BitlexError
from bitlex_files.corpus.reader import read_corpus
from tests.needs import data


def paragraphs(*paths):
    return [line for line in "".join(read_corpus(paths)).split("\n") if line]


def page(title, markup, namespace=0, extra=""):
    revision = f"<revision><comment>edit</comment><text>{escape(markup)}</text></revision>"
    return f"<page><title>{title}</title><ns>{namespace}</ns>{extra}{revision}</page>"


def dump(*pages):
    site = '<siteinfo><namespaces><namespace key="6">Datei</namespace></namespaces></siteinfo>'
    return f'<mediawiki xmlns="urn:export">{site}{"".join(pages)}</mediawiki>'


def test_the_last_word_of_a_file_does_not_join_the_next_file(file):
    assert paragraphs(file("one two", "a"), file("three\r\nfour", "b")) == [
        "one two",
        "three",
        "four",
    ]


def test_chunks_end_at_line_ends_and_progress_reaches_one(file):
    text, reports = "a line of some words\n" * 1_000_000, []
    chunks = list(read_corpus([file(text)], lambda *report: reports.append(report)))
    assert "".join(chunks) == text
    assert max(map(len, chunks)) < 1_100_000
    assert all(chunk.endswith("\n") for chunk in chunks)
    assert reports == sorted(reports)
    assert reports[0][1] < 0.5
    assert reports[-1] == ("reading", 1.0)


def test_chunks_do_not_depend_on_the_encoding_so_neither_does_seeded_training(file):
    text = "".join(f"строка {number} €\n" for number in range(100_000))
    chunks = list(read_corpus([file(text)]))
    assert len(chunks) > 1
    assert list(read_corpus([file(text.encode("utf-16"))])) == chunks


def test_a_corpus_on_one_line_is_read_whole_in_bounded_memory(file):
    path = file(gzip.compress(b"anarchism originated as " * 4_000_000, 6))
    tracemalloc.start()
    counts = [(chunk.count("originated"), chunk[-1]) for chunk in read_corpus([path])]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sum(count for count, _ in counts) == 4_000_000
    assert {end for _, end in counts} <= {" ", "\n"}
    assert peak < 32_000_000  # a third of the text


def test_a_missing_file_is_reported_before_any_is_read(file, tmp_path):
    with pytest.raises(BitlexError, match="gone"):
        read_corpus([file("text"), tmp_path / "gone"])


def test_wikiextractor_output_loses_its_tags(file):
    text = '<doc id="1" title="Tea">\nTea\n\nTea &amp; <a href="x">milk</a>.\n</doc>'
    assert paragraphs(file(text)) == ["Tea", "Tea & milk."]


def test_wikiextractor_redirects_formulas_and_lists_are_removed(file):
    redirect = '<doc id="2" title="Chai">\nChai\n\n\n\n</doc>\n'
    article = '<doc id="1" title="Tea">\n<h1>Tea</h1>\n<li>Hot formula_1.</li>\n</doc>\n'
    found = paragraphs(file((redirect * 20 + article) * 4000))  # so chunks end inside documents
    assert found == ["Tea", "Hot ."] * 4000


@pytest.mark.parametrize(
    "text", ['["caf\\u00e9", "tea"]', '{"content": "café"}\n{"content": null}\n{"content": "tea"}']
)
def test_json_may_be_plain_strings_or_use_another_usual_key(file, text):
    assert paragraphs(file(text, "a.json")) == ["café", "tea"]


@pytest.mark.parametrize(
    "page",
    [
        "<!DOCTYPE html><title>Tea</title><script>var a</script><p>A <b>hot</b> drink",
        "<?xml version='1.0'?><d><title>Tea</title><w>A</w><w>hot</w><w>drink</w></d>",
    ],
)
def test_html_and_xml_lose_their_tags(file, page):
    assert paragraphs(file(page)) == ["Tea", "A hot drink"]


def test_an_endless_character_reference_is_no_crash(file):
    assert paragraphs(file(json.dumps({"text": "&#" + "9" * 5000 + ";"}))) == ["\ufffd"]


def test_wikiextractor_json_gives_each_title_once(file):
    documents = [
        {"id": "1", "title": "Tea", "text": "Tea\n\nA drink."},
        {"id": "2", "title": "Chai", "text": ""},
        {"id": "3", "title": "Café", "text": "A place."},
    ]
    path = file("\n".join(map(json.dumps, documents)))
    assert paragraphs(path) == ["Tea", "A drink.", "Café", "A place."]


def test_json_with_no_text_is_refused(file):
    with pytest.raises(BitlexError, match=r'line 2: expected an object with a "text"'):
        paragraphs(file('{"text": "a"}\n{"body": "b"}\n'))


def test_a_dump_gives_the_prose_of_its_articles(file):
    markup = (
        "{{Infobox|name=x}}\n'''Tea''' is a [[drink]] of [[Leaf|leaves]].<ref>A {{cite}}</ref>\n"
        "[[Datei:a.jpg|thumb|A cup]]<!-- note -->\n== Uses ==\n{|\n|cell\n|}\n"
        "* Hot&nbsp;or [http://example.org cold]<math>x^2</math>\n[[Category:Tea]]\n[[de:Tee]]"
        "[[Bild:b.JPG|thumb|A pot]]"
    )
    pages = [
        page("Tea", markup),
        page("Chai", "#REDIRECT [[Tea]]"),
        page("Tee", "moved", extra='<redirect title="Tea"/>'),
        page("Q1", "{}").replace("<comment>", "<model>wikibase-item</model><comment>"),
        page("Talk:Tea", "chatter", namespace=1),
    ]
    expected = ["Tea", "Tea is a drink of leaves.", "Uses", "Hot\xa0or cold"]
    assert paragraphs(file(dump(*pages))) == expected


def test_a_dump_that_is_cut_short_is_refused(file):
    with pytest.raises(BitlexError, match=r"line 1: .*cut short"):
        paragraphs(file(dump(page("Tea", "A drink."))[:-5]))


def test_a_dump_may_not_declare_entities(file):
    with pytest.raises(BitlexError, match="entity declaration"):
        paragraphs(file('<!DOCTYPE mediawiki [<!ENTITY a "b">]>' + dump(page("Tea", "x"))))


@pytest.mark.parametrize("name", ["wikiextractor-wiki_00", "enwiki-pages-articles-sample.xml.bz2"])
def test_real_wikipedia_has_no_markup_left(name):
    text = "".join(read_corpus([data(f"samples/{name}")]))
    assert text.startswith("Anarchism\n")
    assert "Anarchism is a political philosophy that advocates" in text
    assert re.findall(r"</?doc|</?ref|\{\{|\[\[|'''|thumb\||#REDIRECT|&amp;|&nbsp;", text) == []
