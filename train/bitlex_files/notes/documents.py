"""Reads Markdown, reStructuredText and Word as text whose headings are written as Markdown's.

No document can make its reader open another file or an address.
"""

import io
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from bitlex.index.headings import LONGEST, escaped, marked
from bitlex_files.markup import page_text
from bitlex_files.notes.note import UnreadableError

_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=[^\s:]+.{0,80}:)(.{0,10000}?\n)(?:---|\.\.\.)[ \t]*$", re.S | re.M
)
_HEADING_ID = re.compile(r"\{[#:][^{}]*\}$")  # as site generators write it

_SPHINX_ROLE = re.compile(r":[\w:+-]{1,30}:`[~!]?([^`<]*)[^`]*`|``([^`]+)``")
_DIRECTIVE = re.compile(r"^ *\.\. ([\w:-]+)::", re.M)
_BUILD_DIRECTIVE = re.compile(r"toctree|index|highlight|currentmodule|literalinclude|\w+author")


def front_matter(text: str) -> tuple[dict[Any, Any], str]:
    """Returns the fields of a Markdown file's YAML header, and the rest of the file."""
    if header := _FRONT_MATTER.match(text):
        import yaml

        with suppress(yaml.YAMLError, RecursionError):  # then it is text
            if isinstance(fields := yaml.load(header[1], yaml.BaseLoader), dict):
                return fields, text[header.end() :]
    return {}, text


def front_matter_lines(text: str) -> list[tuple[str, str]]:
    """Returns the header's fields of one line, as they are typed. It needs no YAML parser."""
    header = _FRONT_MATTER.match(text)
    return re.findall(r"(?m)^(\w[\w -]*): +(.*)", header[1]) if header else []


def markdown_text(text: str) -> str:
    """Returns the text as it was typed, but with each heading on one line and without markup."""
    blocks, inline = _markdown_parsers()
    lines, links = text.split("\n"), dict[str, Any]()
    tokens, pieces, done = blocks.parse(text, links), list[str](), 0
    for at, token in enumerate(tokens):
        if token.level == 0 and token.type in ("heading_open", "fence"):
            first, end = token.map
            pieces += map(escaped, lines[done:first])
            if token.type == "fence" or len(tokens[at + 1].content) > 10 * LONGEST:  # no heading
                pieces += lines[first:end]
            else:
                (heading,) = inline.parseInline(tokens[at + 1].content, links)
                words = (_inline_text(child) for child in heading.children)
                pieces.append(marked(_HEADING_ID.sub("", "".join(words)), int(token.tag[1])))
            done = end
    return "\n".join([*pieces, *map(escaped, lines[done:])])


@cache
def _markdown_parsers() -> tuple[Any, Any]:
    """Returns a parser of blocks alone, which is several times as quick, and a whole one."""
    from markdown_it import MarkdownIt

    return MarkdownIt().disable("inline"), MarkdownIt()


def _inline_text(token: Any) -> str:
    return " " if token.type.endswith("break") else token.content * (token.type != "html_inline")


def rst_text(name: str, text: str) -> str:
    from docutils import frontend, utils
    from docutils.parsers.rst import Parser

    settings = frontend.get_default_settings(Parser)  # which reads no docutils.conf
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = 5
    settings.syntax_highlight = "none"
    if max(map(len, text.split("\n"))) > (limit := settings.line_length_limit):
        raise UnreadableError(f"{name}: a line is longer than the limit of {limit:,} characters")
    tree = utils.new_document("", settings)
    # docutils has a directive of this name too, which would drop the class's signature.
    Parser().parse(text.replace(".. class::", ".. py:class::"), tree)
    return "\n\n".join(filter(str.strip, _rst_blocks(tree, 0)))


def _rst_blocks(parent: Any, level: int) -> Iterator[str]:
    from docutils import nodes

    for node in parent.children:
        if isinstance(node, nodes.system_message):
            # An error quotes the source that docutils does not know, such as Sphinx's directives.
            quoted = node.findall(nodes.literal_block) if node["level"] >= 3 else ()
            yield from (_sphinx_text(block.astext()) for block in quoted)
        elif isinstance(node, nodes.title) and isinstance(parent, nodes.section):
            yield marked(_without_roles(node.astext()), level)
        elif isinstance(node, nodes.Invisible) or _is_setting(node):
            continue
        elif isinstance(node, nodes.FixedTextElement):
            yield escaped(node.astext())
        elif isinstance(node, nodes.TextElement):
            yield escaped(" ".join(_without_roles(node.astext()).split()))
        elif isinstance(node, nodes.row | nodes.field | nodes.option_list_item):
            yield escaped(" ".join(_rst_blocks(node, level)))
        elif isinstance(node, nodes.Element):
            yield from _rst_blocks(node, level + isinstance(node, nodes.section))


def _is_setting(node: Any) -> bool:
    return node.tagname == "field" and node[0].astext() in ("tocdepth", "orphan", "nosearch")


def _sphinx_text(source: str) -> str:
    if (directive := _DIRECTIVE.match(source)) and _BUILD_DIRECTIVE.fullmatch(directive[1]):
        return ""
    first, _, rest = _without_roles(_DIRECTIVE.sub("", source)).partition("\n")
    return escaped(f"{first.strip()}\n{textwrap.dedent(rest)}".strip())


def _without_roles(text: str) -> str:
    return _SPHINX_ROLE.sub(lambda role: role[2] or role[1].rstrip(), text)


def word_text(content: bytes) -> str:
    import mammoth

    html = mammoth.convert_to_html(
        io.BytesIO(content),
        style_map="p[style-name='Title'] => h1:fresh",
        convert_image=lambda image: [],
        include_embedded_style_map=False,
        external_file_access=False,
    )
    return page_text(html.value).body
