"""Model-written texts for the classifiers' tests."""

from itertools import combinations

TRAIN = {
    "food": [
        "order a pizza for dinner",
        "find me a good sushi restaurant",
        "how do I bake bread",
        "a recipe for tomato soup",
        "I am hungry and want lunch",
        "what should I cook tonight",
        "is there a vegetarian menu",
        "how long do I boil eggs",
    ],
    "travel": [
        "book a flight to Paris",
        "when does my train leave",
        "find a hotel near the airport",
        "do I need a visa for Japan",
        "rent a car for my trip",
        "my luggage is lost",
        "cheap tickets to Rome in May",
        "renew my passport before the holiday",
    ],
    "money": [
        "what is my bank balance",
        "pay the electricity bill",
        "transfer 50 dollars to savings",
        "my credit card was stolen",
        "what is the interest on my loan",
        "when does my salary arrive",
        "how much tax do I owe",
        "withdraw cash from my account",
    ],
}
# Their telling words are in no training text.
UNSEEN = {
    "food": "chicken salad with cheese sauce",
    "travel": "airline passengers and tourists",
    "money": "mortgage debt payments",
}
OFF_TOPIC = [
    "the violin sonata in three movements",
    "electrons orbit the atomic nucleus",
    "the goalkeeper saved a penalty kick",
    "who won the presidential election",
    "my knee hurts when I run",
    "how do volcanoes erupt",
    "install the printer driver",
    "a poem about autumn leaves",
    "teach my puppy to sit",
    "solve this quadratic equation",
]

COMMANDS = {
    "open": ["open the door", "open the window", "please open the gate", "unlock the garage"],
    "close": ["close the door", "shut the window", "please close the gate", "lock the garage"],
    "call": ["call my mother", "phone the dentist", "ring the office", "give Sam a call"],
    "play": ["play some jazz", "put on a song", "play the next album", "start my playlist"],
    "pause": ["pause the music", "stop the song", "don't play that", "silence the speaker"],
    "fault": ["the heater is not working", "I can't log in", "the fan won't start", "it is broken"],
}


def write_tsv(path, examples=TRAIN):
    lines = [f"{label}\t{text}\n" for label, texts in examples.items() for text in texts]
    path.write_text("label\ttext\n" + "".join(lines), encoding="utf-8")
    return path


def write_several(path):
    """Every two texts of different labels as one, each text alone, and some with no label."""
    rows = [(label, text) for label, texts in TRAIN.items() for text in texts]
    rows += [(f"{a},{b}", f"{x} and {y}") for (a, x), (b, y) in combinations(rows, 2) if a != b]
    lines = [f"{labels}\t{text}\n" for labels, text in (*rows, *(("", x) for x in OFF_TOPIC))]
    path.write_text("labels\ttext\n" + "".join(lines), encoding="utf-8")
    return path
