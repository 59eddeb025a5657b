"""The English words that name opposite actions, whatever their polarity: "buy" and "sell"."""

from collections.abc import Callable, Iterator
from pathlib import Path

from bitlex_files.opening import read_lines

# Model-written: pairs that commands use, and that WordNet lacks or has as other parts of speech.
_FURTHER = """
    accept/decline approve/reject approve/deny allow/deny allow/block answer/decline lend/borrow
    upload/download next/previous forward/back forward/backward forward/rewind left/right
    skip/replay skip/repeat skip/previous faster/slower earlier/later longer/shorter bigger/smaller
    increase/reduce increase/lower add/subtract add/remove enter/exit join/leave show/hide
    expand/collapse maximize/minimize maximise/minimise delete/restore delete/recover heat/cool
    warmer/cooler warmer/colder louder/quieter brighter/darker buy/return
"""
# These are too general for their antonyms to reverse a command.
_LIGHT_VERBS = (
    "give take come go get send receive have make do be know find lose keep let stay leave "
    "stand sit run work pass fail refuse remember forget hit miss record set rise fall break"
)


def antonyms(wordnet: Path, is_common: Callable[[str], bool]) -> set[tuple[str, str]]:
    """Returns pairs both ways round: WordNet's verbs, and each common verb with its un- form."""

    def lemmas(part: str) -> set[str]:
        return {line.partition(" ")[0] for line in read_lines(wordnet / f"index.{part}")}

    others = lemmas("adj") | lemmas("adv") | lemmas("noun") | {"until", "unless", "unto"}
    verbs = lemmas("verb")
    pairs = {
        (verb, "un" + verb)
        for verb in verbs
        if is_common(verb) and "un" + verb not in others - verbs
    }
    pairs |= {pair for pair in _pointers(wordnet) if any(map(is_common, pair))}
    light = _LIGHT_VERBS.split()
    pairs = {(a, b) for a, b in pairs if b == "un" + a or not (a in light or b in light)}
    pairs |= {(a, b) for pair in _FURTHER.split() for a, b in [pair.split("/")]}
    return {pair for a, b in pairs if (a + b).isalpha() for pair in ((a, b), (b, a))}


def _pointers(wordnet: Path) -> Iterator[tuple[str, str]]:
    """An antonym's pointer is `! offset v 0102`: from this synset's word 1 to that one's word 2."""
    lines = (line.partition("|")[0].split() for line in read_lines(wordnet / "data.verb"))
    synsets = {fields[0]: fields for fields in lines if fields and fields[0].isdigit()}
    for fields in synsets.values():
        for at in (at for at, field in enumerate(fields) if field == "!"):
            source, target = bytes.fromhex(fields[at + 3])
            yield fields[2 + 2 * source].lower(), synsets[fields[at + 1]][2 + 2 * target].lower()
