"""How many of the dates, times, numbers and amounts in NLU++ `parse_value` reads right.

Usage: python -m tests.benchmarks.values
"""

import csv
import json
from collections import Counter
from datetime import date, datetime, time

from bitlex import Money, parse_value
from tests.benchmarks.markdown import heading, row
from tests.needs import data

SLOTS = {
    "date": ["date", "date_from", "date_to"],
    "time": ["time", "time_from", "time_to"],
    "number": ["number", "adults", "kids", "people", "rooms"],
    "money": ["amount_of_money"],
}
HALVES = ["Development rows", "Held-out rows"]  # every second row


def labelled(kind, value):
    value = json.loads(value)
    if value == "ambiguous":
        return None
    if kind == "money":
        return Money(value["amount"], value["currency"].replace("ambiguous", "") or None)
    return {"date": date, "time": time}[kind](**value) if isinstance(value, dict) else value


def readings():
    """Gives each span's half, kind, text, labelled value and the value that is read."""
    kinds = {slot: kind for kind, slots in SLOTS.items() for slot in slots}
    with data("slots/values.tsv").open(encoding="utf-8") as file:
        for at, cells in enumerate(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)):
            if kind := kinds.get(cells["slot"]):
                read = parse_value(cells["span"], kind, datetime.fromisoformat(cells["reference"]))
                yield HALVES[at % 2], kind, cells["span"], labelled(kind, cells["value"]), read


def main():
    found = list(readings())
    heading("Spans", "Count", "Right, %", "None, %", "Another value, %")
    for group in [*SLOTS, *HALVES, "All"]:
        outcomes = Counter(
            "right" if read == truth else "none" if read is None else "other"
            for half, kind, _, truth, read in found
            if group in (half, kind, "All")
        )
        shares = (100 * outcomes[each] / outcomes.total() for each in ("right", "none", "other"))
        row(group, outcomes.total(), *(f"{share:.1f}" for share in shares))


if __name__ == "__main__":
    main()
