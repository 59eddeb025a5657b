"""`extend`, `prune` and `plot`: from one table to another, or to a picture."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

import bitlex
from bitlex.atomic import StrPath, replacing
from bitlex.errors import BitlexError, quoted, warn
from bitlex.table import stack_of
from bitlex.text.language import Language
from bitlex.text.listing import Listing
from bitlex.text.normalise import fold
from bitlex_export.pipeline.arguments import checked
from bitlex_export.pipeline.codes import save_table
from bitlex_export.pipeline.preflight import Paths, check_output, listed
from bitlex_export.tables.content import TableContent, prioritised
from bitlex_export.tables.extension import extended, glossary_pack, is_glossary, missing_from
from bitlex_files.corpus.reader import read_corpus
from bitlex_files.dictionaries.reader import read_dictionary
from bitlex_files.opening import read_lines
from bitlex_train.corpus.spool import count_words


@checked
def extend(
    glossaries: Paths,
    output: StrPath,
    *,
    table: StrPath | None = None,
    packs: Paths = (),
    as_pack: bool = False,
    encoding: str | None = None,
) -> dict[str, Any]:
    """Add words to a table, or give its words new meanings, with codes from their definitions.

    Args:
        glossaries: Glossaries. A general dictionary only adds words, unless `as_pack` is set.
        output: The new table or pack, a `.blx` file.
        table, packs: What to start from. By default, the bundled table.
        as_pack: Write only the glossaries' words, to lay over the table.
        encoding: Of the text files. By default it is detected.

    Returns:
        What `binarize` does, and the counts of words `added`, `replaced` and `skipped`.

    Raises:
        BitlexError: A file cannot be read or written, or a pack would have no word.
    """
    path = check_output(output, [glossaries, table, packs], ".blx")
    stack = stack_of(bitlex.load(table, packs=packs))
    entries, vocabulary = [], stack.language.vocabulary
    for file in listed(glossaries):
        senses = list(read_dictionary(file, encoding=encoding))
        by_frequency = (vocabulary.words[row] for row in stack.language.by_frequency)
        redefines = as_pack or is_glossary(senses, by_frequency)
        entries += senses if redefines else missing_from(stack, senses)
    content, replaced, skipped = (glossary_pack if as_pack else extended)(stack, entries)
    if skipped:
        warn(f"left out {len(skipped)} word(s) with no known word in their definitions, "
             f"the first {quoted(skipped[0])}")  # fmt: skip
    if not content.words:
        raise BitlexError(f"{path}: not written, because the table knows no word of any definition")
    added = sum(vocabulary.rows([fold(word) for word in content.words]) < 0)
    counts = {"added": int(added), "replaced": len(replaced), "skipped": len(skipped)}
    sections = TableContent.sections_as_pack if as_pack else TableContent.sections
    return save_table(content, path, sections) | counts


@checked
def prune(
    output: StrPath,
    *,
    table: StrPath | None = None,
    packs: Paths = (),
    keep: StrPath | None = None,
    corpus: Paths = (),
    max_size: int | None = None,
    encoding: str | None = None,
) -> dict[str, Any]:
    """Cut a table to the words of a list and a corpus, to a size, or both.

    Args:
        output: The new table, a `.blx` file.
        table, packs: What to cut. By default, the bundled table.
        keep: A list of words to keep, one on each line.
        corpus: Texts whose words are kept.
        max_size: In bytes. The words to keep come first, and the most frequent others fill it.
        encoding: Of the text files. By default it is detected.

    Returns:
        What `binarize` does, with no report.

    Raises:
        BitlexError: Nothing says what to keep, the table has none of the words, the size is too
            small, or a file cannot be read or written.
    """
    if not (keep or corpus or max_size):
        raise BitlexError("prune needs --keep, --corpus or --max-size")
    path = check_output(output, [table, packs, keep, corpus], ".blx")
    stack = stack_of(bitlex.load(table, packs=packs))
    lines = read_lines(keep, encoding=encoding) if keep else ()
    words = list(filter(None, map(str.strip, lines)))
    if lacking := [word for word in words if not Listing(stack.languages).find(word)]:
        warn(f"{keep}: {len(lacking)} word(s) are not in the table, the first {quoted(lacking[0])}")
    tokens = count_words(read_corpus(listed(corpus), encoding=encoding)) if corpus else {}
    own, *others = (_ranks_to_keep(language, words, tokens) for language in stack.languages)
    if (keep or corpus) and not any([own, *others]):
        raise BitlexError("the table has none of the words to keep")
    # The report was measured among words that may go.
    content = replace(TableContent.of(stack), about=stack.about | {"report": None})
    if max_size:
        priority = prioritised(own, stack.language.count)
        return save_table(content.favouring(others).within(max_size, priority), path)
    pairs = zip(content.languages, others, strict=True)
    languages = tuple(other.select(np.array(ranks)) for other, ranks in pairs if ranks)
    return save_table(replace(content.select(np.array(own or [0])), languages=languages), path)


def _ranks_to_keep(language: Language, words: list[str], tokens: Iterable[str]) -> list[int]:
    """Returns the ranks of the words, of the tokens, and of the phrases made of those tokens."""
    keys = dict.fromkeys(map(language.spelt, tokens))
    rows = [*map(language.row, words), *language.vocabulary.rows(list(keys)).tolist()]
    for row, word in enumerate(language.vocabulary.words if keys and language.has_phrases else ()):
        if len(parts := language.tokenizer(word)) > 1 and all(part in keys for part in parts):
            rows.append(row)
    known = (row for row in rows if row is not None and row >= 0)
    return list(dict.fromkeys(map(language.ranks.item, known)))


@checked
def plot(
    output: StrPath,
    *,
    word: str | None = None,
    table: StrPath | None = None,
    packs: Paths = (),
    sizes: Paths = (),
) -> dict[str, Any]:
    """Draw a word's bit stripes, or the quality of some tables against their size.

    Args:
        output: A `.png`, `.svg` or `.pdf` file.
        word, table, packs: Draw the codes of this word's nearest and furthest words in this table,
            by default the bundled one.
        sizes: Or draw the reports of these tables.

    Returns:
        `path`.

    Raises:
        BitlexError: Both or neither are asked for, the table lacks the word or a report, or a file
            cannot be read or written.
    """
    from bitlex_export.pictures import plots

    if (word is None) == (not sizes) or ((table or packs) and sizes):
        raise BitlexError("plot takes either a word (and --table) or --sizes")
    path = check_output(output, [table, sizes], ".png", ".svg", ".pdf")
    if word is not None:
        figure = plots.stripes(bitlex.load(table, packs=packs), word)
    else:
        tables = list(map(bitlex.info, listed(sizes)))
        if bare := [x["path"] for x in tables if x["kind"] != "table" or not x["report"]]:
            raise BitlexError(f"{bare[0]}: it has no report; only binarize and distill write one")
        figure = plots.quality_against_size(tables)
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())
    return {"path": str(path)}
