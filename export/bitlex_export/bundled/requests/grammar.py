"""Generates clauses from a language's frames, which are a context-free grammar.

`@name` opens a section, and each line after it is an alternative, or several with `|` between them.
`3* ` before one triples its weight. `(a|b|)` is a choice. `{name}` is a draw from that section,
or a cell of the clause's verb: a row of the table `@verbs`, in which `-` is a form that it lacks.
A row's polarity is "inquiry" if its verb asks to be shown or told.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

FOLDER = Path(__file__).parent.parent / "frames"

Verb = dict[str, str]  # by column: "polarity", the object "o", and the language's own forms

_WEIGHT, _NAME, _CHOICE = (
    re.compile(r"(\d+)\* "),
    re.compile(r"\{([^{}]+)\}"),
    re.compile(r"\(([^()]*)\)"),
)


class Grammar:
    def __init__(self, code: str, random: Random) -> None:
        self.random = random
        text = re.sub(r"(?m)^#.*\n", "", (FOLDER / f"{code}.txt").read_text("utf-8"))
        blocks = (block.splitlines() for block in re.split(r"(?m)^@", text)[1:])
        lines = {name.strip(): list(filter(str.strip, rest)) for name, *rest in blocks}
        table = lines.pop("verbs", [""])
        header, *rows = ([cell.strip() for cell in row.split(";")] for row in table)
        self.verbs: list[Verb] = [dict(zip(header, row, strict=True)) for row in rows]
        self.sections = {
            name: [each for line in some for each in _alternatives(line)]
            for name, some in lines.items()
        }

    def draw(self, section: str, verb: Verb) -> tuple[str, bool]:
        """Returns a text from this section, and whether the verb is in it."""
        while True:
            names: set[str] = set()
            text = self._expanded(f"{{{section}}}", verb, names)
            if all(verb.get(name, "-") != "-" for name in names):
                return text, bool(names - {"o"})

    def _expanded(self, pattern: str, verb: Verb, used: set[str]) -> str:
        def named(match: re.Match[str]) -> str:
            if (name := match[1]) in self.sections:
                return self._expanded(self.random.choice(self.sections[name]), verb, used)
            used.add(name)
            return self._expanded(verb.get(name, ""), verb, used)

        while "(" in pattern:
            pattern = _CHOICE.sub(lambda match: self.random.choice(match[1].split("|")), pattern)
        return _NAME.sub(named, pattern)


def _alternatives(line: str) -> Iterator[str]:
    line, start, depth = line + "|", 0, 0
    for at, character in enumerate(line):
        depth += (character == "(") - (character == ")")
        if character == "|" and not depth:
            match = _WEIGHT.match(text := line[start:at].strip())
            yield from [text[match.end() :]] * int(match[1]) if match else [text]
            start = at + 1
