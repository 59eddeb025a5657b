"""What Ask can do. Each job is a label of the model, which is fitted on app/ask.yml."""

from typing import NamedTuple


class Job(NamedTuple):
    name: str  # as the user picks it
    slot: str  # the one that holds what the job is about
    example: str


NOTE, REMIND, ADD, TICK, REMOVE = ACTIONS = ("note", "remind", "add", "tick", "remove")
SHOW, DUE, FIND = "show", "due", "find"
DEFINE, TRANSLATE, DESCRIBE = "define", "translate", "describe"
NOTHING = "none"

SURE = 0.9  # a probability, above which the model is seldom wrong on the development texts
DICTATED = (NOTE, REMIND)  # these keep the user's own words
JOBS = {
    NOTE: Job("Keep a note", "text", "note that the bike lock code is 2580"),
    ADD: Job("Add to a list", "item", "add tea and honey to my shopping list"),
    REMIND: Job("Remind me", "text", "remind me to water the plants tomorrow at 6"),
    DUE: Job("What is due", "", "what is due today"),
    FIND: Job("Find notes", "query", "find my note about the bike"),
    DEFINE: Job("Define", "word", "what does serendipity mean"),
    TRANSLATE: Job("Translate", "word", "garden in French"),
    DESCRIBE: Job("Find a word", "description", "word for a person who studies birds"),
    SHOW: Job("Show a list", "", "show my shopping list"),
    TICK: Job("Tick off", "item", "tick off tea"),
    REMOVE: Job("Take off a list", "item", "remove honey from my shopping list"),
    NOTHING: Job("Nothing", "", ""),
}
