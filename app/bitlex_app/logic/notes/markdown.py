"""Finds a note's title, and hides its Markdown where the note is only shown.

A search marks words by their offsets, which Markdown parsers do not give within a line. So markup
is masked in place, and every character keeps its offset.
"""

import re

MASK = "\0"  # stands for a character that is not shown

# Release 1.1.0 put an imported file's name on a line above its front matter.
_FRONT_MATTER = re.compile(
    r"\s*+(?:(?P<name>.+)\n)??---[ \t]*\n(?=[\w-]+:)"
    r"(?P<fields>(?s:.{0,10000}?)\n)(?:---|\.\.\.) *$",
    re.MULTILINE,
)
_TITLE_FIELD = re.compile(r"""^title: *(["']?)(?P<title>[^\s>|].*?)\1 *$""", re.I | re.M)
_LINE = re.compile(r"\S.*")
_TITLE_SEARCH = 2000  # characters within which a line with words is looked for
_BULLET = re.compile(r"(?m)^[ \t>]*+(?:(?:[-*+]|\d{1,3}[.)]) +\[[ xX]\](?: +|$)|[-*+] +)")
# Of each match, only the group `kept` is shown.
_MARKUP = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^ *(?:```|~~~)[\w +-]*$|^[ |:]*+[-=*_]{3}[-=*_ |:]*$|^\[[^]\n]{1,99}\]: *\w+://.*",
        r"^ *#{1,6} +(?P<kept>.*[^\s#])?(?: +#+ *$)?",
        r"^ *(?:> +|>+$|>>+ *)+(?:\[![\w-]+\][+-]?)?|^\| *|\| *$",
        r"!\[\[[^][\n]*\]\]|!?\[\[(?:[^][|\n]*\|)?(?P<kept>[^][\n]+)\]\]",
        r"!\[(?P<kept>[^][\n]*)\]\((?:[^()\n]|\([^()\n]*\))*+(?:\)|\Z)",
        r"\[(?P<kept>[^][\n]*)\]\((?:[^()\n]|\([^()\n]*\))*+(?:\)|\Z)",
        r"<!--(?s:.*?)-->|</?(?:[abipu]|br|details|div|em|img|mark|span|strong)\b[^<>@\n]*>",
        r"<(?P<kept>https?://[^\s<>]+)>",
        r"(`++)(?P<kept>[^`\n]+)\1",
        r"(?<![\w\\])(\*\*|__|~~|==)(?P<kept>\S(?:.{0,400}?\S)??)\1(?![^\W_])",
        r"(?<![\w\\*])([*_])(?P<kept>[^\s*_](?:[^*\n]{0,400}?[^\s*])??)\1(?![\w*])",
        r"(?<![\w:\\])\\(?P<kept>[][*_#`.!-])",
    )
]


def masked(text: str) -> str:
    """Replaces each character of markup with MASK, and each item's mark with a dot."""
    for pattern in _MARKUP:
        text = pattern.sub(_mask, text)
    return _BULLET.sub(lambda mark: "· ".ljust(len(mark[0]), MASK), text)


def plain(line: str) -> str:
    """Returns a line as it reads."""
    return masked(line).replace(MASK, "").removeprefix("· ").strip()


def outline(text: str) -> tuple[range, int]:
    """Returns where a note's title is, and where its body starts.

    The title is that of the front matter, or a heading under that, or else the first line that
    shows anything.
    """
    header = _FRONT_MATTER.match(text)
    start = header.end() if header else 0
    lines = _LINE.finditer(text, start, start + _TITLE_SEARCH)
    first = next((line for line in lines if plain(line[0])), None)
    end = start if not first else text.find("\n", first.start()) % (len(text) + 1)
    field = header and _TITLE_FIELD.search(text, *header.span("fields"))
    if header and (field or (header["name"] and not (first and first[0].startswith("# ")))):
        span = field.span("title") if field else header.span("name")
        repeats = first and plain(first[0]).casefold() == text[slice(*span)].casefold()
        return range(*span), end if repeats else start
    return range(first.start() if first else start, end), end


def title(text: str) -> str:
    where, _ = outline(text)
    return plain(text[where.start : where.stop][:_TITLE_SEARCH])


def _mask(match: re.Match[str]) -> str:
    if kept := match.groupdict().get("kept"):
        return (MASK * (match.start("kept") - match.start()) + kept).ljust(len(match[0]), MASK)
    return MASK * len(match[0])
