"""Parses slots that are marked up in a text, as Rasa writes them: `[ten minutes](duration)`.

Reviews, Markdown and code have brackets too, so only a whole file shows whether it has markup.
No pattern reads past the next opening bracket, which keeps the time linear.
"""

import json
import re
from collections import Counter
from collections.abc import Collection

from bitlex.errors import BitlexError, quoted
from bitlex_files.labelled.slots import Annotated, Annotation, with_role
from bitlex_files.rows.json_values import encodable

# [Rome](city), [NYC](city:New York), [Rome]{"entity": "city"}, and a list of such objects.
_MARKUP = re.compile(
    r"\[(?P<words>[^\[\]]++)\]"
    r"(?:[(（](?P<target>[^()（）\[\]]*+)(?P<closed>[)）])?"
    r"""|(?P<json>\{\s*+["'][^{}]*+\}|\[\s*+\{[^\[\]]++\]))"""
)
_IN_NAME = r"[\w./\u0300-\u036f\u0900-\u0e7f-]"  # with the marks that `\w` leaves out
_NAME = re.compile(rf"@?\d*+[^\W\d]{_IN_NAME}*+(?: {_IN_NAME}++){{0,2}}")
_LINK = re.compile(
    r"""\s*+(?:[/#<?~]|\.\.?/|www\.|(?:mailto|data|javascript):|[\w+.-]++://|\S++\s++["']"""
    r"|[^\s:]*\.(?:com|org|net|edu|gov|io|md|rst|txt|html?|php|pdf|png|jpe?g|gif|svg)(?:[/#?]|$))",
    re.I,
)
_CODE = re.compile(r"(?<=[A-Za-z0-9_\]`\\!])")  # before handlers[i](event) or ![a cat](cat)
# A bracket that nothing closes, or the second half of a slot without its first.
_UNMATCHED = re.compile(r"""\[\w[^\[\]]*+(?!\])|\]\(|\]\s*+\{\s*+["']""")
_MISPLACED = re.compile(r"[\])]\s*+[(\[{]([^()\[\]{}]++)[)\]}]")  # [Rome] (city), (Rome)[city]
_BARE = re.compile(r"\[[^\[\]]*+\]")
# A file has markup if this share of its texts has, or this many name one slot. Rules of thumb: the
# published sets of reviews, messages and programming questions in the tests stay far below both.
_LEAST_SHARE, _LEAST_REPEATS = 0.01, 5


def slot_names(texts: Collection[str]) -> set[str] | None:
    """Returns the names that the texts' markup uses, or None if their brackets are no markup."""
    counts: Counter[str] = Counter()
    others = 0
    for text in dict.fromkeys(text for text in texts if "]" in text):
        names = {_evident_name(found) for found in _MARKUP.finditer(text)}
        counts.update(filter(None, names))
        others += names == {""}
    # A remark in brackets may have several words, but it does not come again.
    evident = sum(count for name, count in counts.items() if count > 1 or " " not in name)
    if not evident or 2 * evident < others:
        return None
    is_common = evident >= _LEAST_SHARE * len(texts) or max(counts.values()) >= _LEAST_REPEATS
    return set(counts) if is_common else None


def parse(
    where: str, text: str, names: Collection[str], *, certain: bool, strict: bool
) -> Annotated:
    """Returns a text without its markup, and its slots. A Markdown link stays as it is.

    What may be code is a slot only if it has one of `names`, or the format is `certain` to have
    markup. Broken markup raises BitlexError if `strict`, and otherwise stays too.
    """
    pieces, annotations, size, end = [], [], 0, 0
    for found in _MARKUP.finditer(text):
        gap, words, end = text[end : found.start()], found[0], found.end()
        if strict:
            _check(where, gap, names)
        entity, role, form = _fields(found)
        may_be_code = not certain and _CODE.match(text, found.start()) and entity not in names
        if not (may_be_code or _LINK.match(found["target"] or "")):
            if entity and found["words"].strip() and (found["closed"] or found["json"]):
                words, start = found["words"], size + len(gap)
                name = with_role(entity, role)
                annotations.append(Annotation(name, start, start + len(words), entity, form))
            elif strict:
                raise _broken(where, found[0])
        pieces += [gap, words]
        size += len(gap) + len(words)
    if strict:
        _check(where, text[end:], names)
    return "".join([*pieces, text[end:]]), tuple(annotations)


def has_unnamed(text: str) -> bool:
    """Tells whether words stand in brackets with no name after them, as in `[ten minutes]`."""
    bare = _BARE.findall(_MARKUP.sub("", text))
    return any(character.isalpha() for words in bare for character in words)


def _fields(found: re.Match[str]) -> tuple[str, str, str]:
    """Returns a slot's entity, role and own form. The entity is empty if the markup names none."""
    if found["json"] is None:
        entity, _, form = (part.strip() for part in found["target"].partition(":"))
        return entity if _NAME.fullmatch(entity) else "", "", form
    try:
        fields = json.loads(found["json"], parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return "", "", ""
    fields = fields[0] if isinstance(fields, list) else fields  # a word has one slot: the first
    values = (fields.get(key) for key in ("entity", "role", "value"))
    entity, role, form = (encodable(v).strip() if isinstance(v, str) else "" for v in values)
    return entity, role, form


def _evident_name(found: re.Match[str]) -> str:
    is_other = _CODE.match(found.string, found.start()) or _LINK.match(found["target"] or "")
    return "" if is_other else _fields(found)[0]


def _check(where: str, gap: str, names: Collection[str]) -> None:
    """Raises BitlexError if the text between two slots holds a part of one."""
    misplaced = (found for found in _MISPLACED.finditer(gap) if found[1].strip() in names)
    if found := _UNMATCHED.search(gap) or next(misplaced, None):
        raise _broken(where, gap[max(found.start() - 20, 0) :].strip())


def _broken(where: str, found: str) -> BitlexError:
    return BitlexError(
        f"{where}: expected a slot such as [ten minutes](duration), found {quoted(found)}; "
        "mend it, or ignore slots with `bitlex fit --no-slots`"
    )
