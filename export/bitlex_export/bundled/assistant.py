"""The recipe of the starter assistant, a classifier of everyday commands with their slots.

Usage: python -m bitlex_export.bundled.assistant OUTPUT.blx
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bitlex.errors import BitlexError
from bitlex_export import pipeline
from bitlex_export.bundled.requests.grammar import Grammar
from bitlex_export.bundled.sources import LICENCE, announcer, text_file
from bitlex_export.pipeline.sources import data_folder
from bitlex_files.opening import read_lines
from bitlex_train.progress import Progress

CREDIT = (
    "TOPv2, by Chen and others (2020) at Facebook; MASSIVE, by FitzGerald and others (2022) at "
    "Amazon; CLINC150, by Larson and others (2019) at Clinc; all written by crowd workers. "
    "Further examples are model-written"
)
NONE = "none"
# Each intent, with the labels that it has in TOPv2 and MASSIVE, and its name for each of their
# slots. It has a section of the frames too.
_WHEN = {"date_time": "when", "date_time_recurring": "when"}
_MUSIC = {
    "music_artist_name": "artist", "music_genre": "genre", "music_track_title": "song",
    "music_playlist_title": "playlist", "artist_name": "artist", "song_name": "song",
    "playlist_name": "playlist",
}  # fmt: skip
INTENTS: dict[str, tuple[str, dict[str, str]]] = {
    "set_timer": ("create_timer", {"date_time": "duration"}),
    "cancel_timer": ("delete_timer", {}),
    "set_alarm": ("create_alarm", _WHEN),
    "cancel_alarm": ("delete_alarm", _WHEN),
    "set_reminder": ("create_reminder", {"todo": "task", **_WHEN}),
    "lights_on": ("", {}),
    "lights_off": ("iot_hue_lightoff", {"house_place": "room"}),
    "set_temperature": ("", {}),
    "play_music": ("play_music", _MUSIC),
    "stop_music": ("stop_music pause_music", {}),
    "next_song": ("skip_track_music", {}),
    "volume_up": ("audio_volume_up", {}),
    "volume_down": ("audio_volume_down", {}),
    "send_message": ("send_message", {"recipient": "recipient", "content_exact": "message"}),
    "call": ("", {}),
    "send_money": ("", {}),
    "get_weather": ("get_weather", {"location": "place", **_WHEN}),
    "add_to_list": ("", {}),
    "navigate": ("get_directions", {"destination": "destination"}),
}
KINDS = {"duration": "duration", "when": "datetime", "amount": "money", "degrees": "number"}
# The labels of the three sets that are surely none of those intents, and those of CLINC150 that
# may be one. Its other labels are off topic.
_OFF_TOPIC = re.compile(
    r"get_(?:alarm|timer|reminder|message|event)|(?:delete|update)_reminder.*"
    r"|(?:update|snooze)_alarm|\w+_time_timer|(?:pause|resume)_timer|previous_track_music"
    r"|(?:qa|news|datetime|cooking|social|takeaway|recommendation|general)_.*|\w+_query"
    r"|calendar_remove|lists_remove|play_game|iot_(?:cleaning|coffee|hue_lightchange)"
)
_ON_TOPIC = re.compile(
    r"timer|alarm|weather(?:_query)?|reminder_update|smart_home|play_music|next_song|change_volume"
    r"|text|make_call|transfer|pay_bill|\w+_list_update|order|directions|distance"
    r"|transport_query|whisper_mode|cancel"
)
# The most rows of an intent from people and from frames, and the same for off-topic rows. With
# these, fitting takes about a minute.
_PUBLIC, _FRAMED, _PUBLIC_NONE, _FRAMED_NONE = 1200, 500, 2500, 800
_CLINC_STEP = 10  # Its rows are far off topic, and would crowd out the near misses.
_THRESHOLD = 0.6  # chosen on the development rows of TOPv2 and MASSIVE

_SLOT = re.compile(r"\[([^]]+)\]\(([^)]+)\)")
_PREPOSITION = re.compile(r"^(?:(?:for|at|on|to|by) )+", re.IGNORECASE)

Rows = dict[str, list[str]]  # texts with markup, by label


def public_rows(data: Path, split: str = "train") -> Rows:
    """Returns the public sets' texts under the assistant's names for intents and slots."""
    ours = {label: intent for intent, (labels, _) in INTENTS.items() for label in labels.split()}
    rows: Rows = defaultdict(list)
    for folder in ("slots/topv2", "slots/massive-en", "classification/clinc150"):
        has_slots = folder.startswith("slots")
        _, *lines = read_lines(data / folder / f"{split}.tsv")
        for line in lines if has_slots else lines[::_CLINC_STEP]:
            label, text = line.strip().split("\t")
            # TOPv2 takes some reminders for alarms.
            if has_slots and label in ours and not (label == "create_alarm" and "emind" in text):
                rows[ours[label]].append(_renamed(text, INTENTS[ours[label]][1]))
            elif (_OFF_TOPIC.fullmatch(label) or not has_slots) and not _ON_TOPIC.fullmatch(label):
                rows[NONE].append(_renamed(text, {}))
    return rows


def _renamed(text: str, names: dict[str, str]) -> str:
    """Keeps only the named slots. TOPv2 has "for" inside a time, and the assistant outside."""

    def renamed(slot: re.Match[str]) -> str:
        words, name = slot[1], names.get(slot[2])
        value = _PREPOSITION.sub("", words) if name in KINDS else words
        return f"{words.removesuffix(value)}[{value}]({name})" if name else words

    return _SLOT.sub(renamed, text)


def framed_rows(public: Rows, random: Random) -> Iterator[tuple[str, str]]:
    """Yields model-written texts, filled with people's names, places, tasks and messages."""
    grammar = Grammar("assistant", random)
    values: Rows = defaultdict(list)
    marked = "\n".join(text for texts in public.values() for text in texts)
    for words, name in _SLOT.findall(marked):
        if re.fullmatch(r"[\w' ,.&-]+", words):
            values[f"public_{name}"].append(words)
    grammar.sections |= {name: sorted(set(some)) for name, some in values.items()}
    for label in [*INTENTS, NONE]:
        grammar.sections["command"] = grammar.sections[label]
        for _ in range(_FRAMED_NONE if label == NONE else _FRAMED):
            text = re.sub(r"\]<(\w+)>", r"](\1)", " ".join(grammar.draw("framed", {})[0].split()))
            # People type in lower case, and phones start with a capital.
            yield label, random.choice([text, text.lower(), text[0].upper() + text[1:]])


def make(output: Path, data: Path, progress: Progress) -> None:
    random = Random(1)
    public = public_rows(data)
    rows = list(framed_rows(public, random))
    for label, texts in public.items():
        count = min(len(texts), _PUBLIC_NONE if label == NONE else _PUBLIC)
        rows += [(label, text) for text in random.sample(texts, count)]
    with TemporaryDirectory() as folder:
        # Where a text has two labels, the frames' is kept.
        unique = {_SLOT.sub(r"\1", text).lower(): f"{label}\t{text}" for label, text in rows[::-1]}
        lines = ["label\ttext", *unique.values()]
        sheet = text_file(Path(folder) / "assistant.tsv", lines)
        pipeline.fit(
            sheet,
            output,
            none_label=NONE,
            actions=[intent for intent in INTENTS if intent != "get_weather"],
            slot_kinds=KINDS,
            threshold=_THRESHOLD,
            licence=LICENCE,
            credit=CREDIT,
            progress=progress,
        )


if __name__ == "__main__":
    if not (folder := data_folder()):
        raise BitlexError("set BITLEX_DATA to the folder with the labelled sets")
    make(Path(sys.argv[1]), folder, announcer())
