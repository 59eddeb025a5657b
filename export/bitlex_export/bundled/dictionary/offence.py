"""Which senses and which words give offence.

An obscenity does, and so does an insult to a group: by sex, sexuality, disability, body, age,
ethnicity or religion. A word for what someone does, such as "miser", is at most derogatory.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from bitlex.dictionary.forms import regular_lemmas
from bitlex.dictionary.meanings import Lemma, key
from bitlex_export.bundled.dictionary.drafts import Draft, Senses


def _listed(text: str) -> frozenset[str]:
    return frozenset(map(key, text.split(",")))


_CALLED = r"\b(?:{})\)? (?:\w+ ){{0,3}}(?:slang|terms?|names?|words?) (?:for|used|of address)\b|"
_CALLED_OFFENSIVE = re.compile(
    _CALLED.format("offensive|obscene|vulgar|insulting|racist")
    + r"\b(?:now|term is|often|sometimes) (?:considered|regarded as) offensive|^an? \w+ slur for",
    re.I,
)
_CALLED_DEROGATORY = re.compile(
    _CALLED.format("derogatory|disparaging|pejorative|contemptuous|dismissive|negative")
    + r"\bterm of (?:abuse|contempt|disparagement)|\(derogatory|used derogat",
    re.I,
)
_WOMAN = r"wom[ae]n|girls?|wife|female|lady"
_GROUP = (
    rf"(?i:\b(?:{_WOMAN}|homosexual\w*|gay|lesbians?|bisexual|trans\w*(?:gender|sexual|vestite)"
    r"|effemina\w+|unmanly|prostitutes?|disab\w+|handicap\w*|retard\w*|crippl\w+|deform\w+|autis\w+"
    r"|insane|mental(?:ly)?|deaf|dwarf\w*|(?:fat|obese|overweight|short|small|old|elderly|black"
    r"|white|colou?red) (?:person|people|m[ae]n|child)|race|racial\w*|ethnic\w*|descent|ancestry"
    r"|skin\w*|immigrants?|foreigners?|natives?|indigenous|aborigin\w+|caste|religio\w+|church"
    r"|trans|rural person|term for an unsophisticated person|homeless)\b)"
    r"|(?<!^)\b(?:[A-Z][a-z]+(?:ans?|ese|ish|ics?|ants?)|Jews?|Muslims?|Arabs?|Hindus?|Islam|Roma"
    r"|Romani|Gyps\w+|French\w*|Welsh\w*|\w+(?:ish|ch)m[ae]n|Blacks?|Africa|Asia|India|China)\b"
)
_CONTEMPT = (
    r"ugly|unattractive|unpleasant|dirty|untidy|slovenly|worthless|immoral|promiscuous|loose|lewd"
    r"|lascivious|shameless|spiteful|malicious|cruel|\w+-tempered|sharp-tongued|scolding|nagging"
    r"|domineering|demanding|aggressive|stupid|silly|foolish|fat|frenzied|disreputable"
    r"|(?<!attractive or )seductive|scheming"
    r"|precocious|unchaste|wanton|coarse|elderly unmarried|contemptible"
)
# Its own wording is the insult, or is medicine's of a century ago.
_INSULT = re.compile(
    rf"\b(?:{_CONTEMPT})\b,?(?: [\w-]+,?){{0,3}} (?:woman|girl|wife)\b"
    r"|^an? (?:young )?woman (?:who (?:is thought|talks too|associates with)|indulged|inconstant"
    r"|with (?:abnormal|a large)|adulterer)|(?:especially|usually)[^)]* a (?:girl or )?woman\) who"
    r"|\beffeminate (?:man|boy|male|homosexual)|\bman who is effeminate|\b(?:insane|fat) person"
    r"|\beffeminate person|^unmanly; eff|^an? (?:\w+ )?(?:gypsy|lunatic)\.?$|^someone deranged"
    r"|\buncivilized people|^a rotund ind|^a deaf person who is unable"
    r"|^a person (?:who does not talk$|who resembles a Romani|of less than normal intelligence)"
    r"|^the illegitimate offspring"
    r"|\bstereotypical \w+ (?:wo)?man|\bback is hunched|\bsubnormal intelligence"
    r"|\bof normal development of intellect"
    r"|^retard\w+ (?:in intellectual|more severe|sufficient)"
    r"|^an? \(young\) woman$|\bwhite woman with"
    r"|^(?:\w+ )?mental retardation|who are mentally retarded|\bunusual or deformed"
    r"|\b(?:one|part|half)[- ](?:\w+[- ])?(?:Negro|Black) (?:blood|ancest)",
    re.I,
)
# WordNet's examples name these mostly in stereotypes and as victims.
_SLIGHT = re.compile(
    rf"\b(?:(?:{_CONTEMPT})\b,?(?: [\w-]+,?){{0,2}} (?:{_WOMAN})|old (?:wom[ae]n|maid)|women are"
    r"|(?:an?|\w+ing) female$|female sens\w+|fat m[ae]n|savages|savage (?:people|tribe)s?|natives"
    r"|orientals?|handicapped|crippled|raped|jews?|muslims|arabs|indians|gypsies|blacks)\b",
    re.I,
)
_OFFENSIVE_WITH = {  # a label, and the definitions that it makes offensive
    "offensive": re.compile(""),
    "vulgar": re.compile(""),
    "derogatory": re.compile(f"{_GROUP}|(?i:{_INSULT.pattern})"),
    "dated": re.compile(r"\b(?:deaf\w*|insane|homosexual\w*|racial|ancestry)\b"),
    "slang": re.compile(
        r"(?i)^a woman\.?$|^an? (?:black|white|asian|jewish|gay|trans\w*) (?:(?:wo)?man|person)\b"
        r"|^an illegal immigrant|^a woman who engages in sex"
    ),
}
_OUTDATED = {  # terms in definitions, and today's
    r"\bmentally retarded\b": "intellectually disabled",
    r"\bmental (?:retardation|deficiency)\b": "intellectual disability",
    r"\bNegroid(?= people)": "African",
    r"\b[Nn]egroes\b": "Black people",
    r"\ba Negro(?! \w)": "a Black person",
    r"\b[Nn]egro(?= [a-z])": "Black",
    r"\bcrippled or otherwise ": "",
    r"(?<=ally )handicapped\b": "disabled",
    r"\bwhores\b": "prostitutes",
    r"\blunatic asylum\b": "psychiatric hospital",
    r", ‘Negro’ and .*": "",
}

# A word is offensive itself from this probability of its offensive senses.
_MIN_PROBABILITY = 0.4
_ROOTS = re.compile(
    r"fuck|whore|(?:ass|arse)hole|(?<!mi)shit(?:s|te[dr]|ting|t?y)?\b|\b(?:shit(?!ake|ta|tim)"
    r"|nigg(?!l|ard)|negr(?:o(?!n)|ess)|cunt|bitch|slut|fagg|wank(?!el)|goddam|piss(?!a)|bollo[cx]"
    r"|cocksuck|mongoloid|gyps[yi]\w*ism)"
)
# What the labels get wrong, as a language model read their list: everyday words, and slurs.
EVERYDAY = _listed("""
    amazon, amentia, asse, asser, autistic, backside, bardolatry, betty, bluestocking, bogan, butch,
    buttocks, carpetbagger, chit, clem, cocked, cocking, coquette, cult, dame, diddley, diddly,
    diego, effeminacy, feist, freak, geezer, gleet, guido, half pint, heber, hellcat, henpecked,
    hindquarters, horniness, jerry, jessie, johnny, les, looney, lulu, madhouse, madman, maenad,
    maniac, mentalist, mick, mickey, millie, minah, mistress, mollycoddle, monstrosity, nancy, ned,
    nelly, numskull, nurse, peewee, pom, pricked, prostitute, retarding, runt, sakai, santorum,
    scolder, screwing, senile, slob, stunner, sulla, swallower, terr, toots, torch singer, welcher
""")
_UNLABELLED = _listed("""
    abo, anile, ass, badass, bawd, beaner, berdache, blackfellow, blackie, bohunk, boong, bugger,
    bunghole, chinaman, chink, chinky, cock, cocotte, coon, crapper, crappy, cripple, crippled, cum,
    deaf and dumb, deaf and dumb person, deaf mute, dumbass, dyke, effing, fagot, fancy woman,
    fatso, fatties, gangbang, get laid, giaour, gimp, gimpy, gippo, gook, gyp, gyppo, handicapped,
    harelip, hebe, homo, hottentot, jackass, jewess, jism, jizz, ladyboy, lesbo, libtard, mf,
    midget, milf, mong, mongolian idiocy, mongolianism, mulatto, nookie, nooky, orientals, paki,
    pecker, piece of ass, piece of tail, pikey, poof, poofter, pouf, prick, psycho, quadroon,
    raghead, retard, retarded, sambo, schizo, shag, sheeny, shemale, shirtlifter, shorty, shtup,
    shylock, sissy, skank, sodomist, sodomite, spastic, spaz, spick, tonk, towelhead, tranny,
    tribade, turd, twink, wench, yellow race
""")


def judge(sense: Draft) -> None:
    """Sets whether it is offensive, by its labels and its wording."""
    text, labels = sense.definition, sense.labels
    if _CALLED_OFFENSIVE.search(text) and "vulgar" not in labels:
        labels.append("offensive")
    elif _CALLED_DEROGATORY.search(text) or (sense.part != "verb" and _INSULT.search(text)):
        labels.append("derogatory")
    sense.labels = [*dict.fromkeys(x for x in labels if x != "informal" or "slang" not in labels)]
    sense.offensive |= any(_OFFENSIVE_WITH[x].search(text) for x in labels if x in _OFFENSIVE_WITH)


def is_confirmed(sense: Draft, wiktionary: Sequence[Draft]) -> bool:
    """WordNet calls a whole synset obscene, though "poop" and "make love" are not."""
    labelled = any(each.offensive for each in wiktionary) and sense.key not in EVERYDAY
    return labelled or bool(_ROOTS.search(sense.key)) or len(sense.synonyms) == 1


def modernised(definition: str) -> str:
    for pattern, term in _OUTDATED.items():
        definition = re.sub(pattern, term, definition)
    return definition


def offensive_words(
    senses: Senses, others: Iterable[str], readings: Mapping[str, Sequence[Lemma]]
) -> set[str]:
    """Returns the keys that are mostly offensive. A form goes with its commonest reading."""
    words = {*senses, *others}
    found = {*filter(is_obscene, words), *_UNLABELLED}
    for word, some in senses.items():
        if sum(each.probability for each in some if each.offensive) >= _MIN_PROBABILITY:
            found.add(word)
    found -= EVERYDAY

    def is_offensive(word: str) -> bool:
        lemmas = readings.get(word) or (Lemma(word), *regular_lemmas(word))
        lemmas = [each for each in lemmas if each.word in senses or each.word in found]
        return is_obscene(word) or any(each.word in found for each in lemmas[:1])

    return set(filter(is_offensive, (words | found) - EVERYDAY))


def is_obscene(text: str) -> bool:
    return bool(_ROOTS.search(text.lower()))


def insults(example: str, offensive: set[str]) -> bool:
    """Tells whether it has an offensive word, or speaks ill of a group."""
    return not offensive.isdisjoint(re.findall(r"\w+", key(example))) or bool(
        _SLIGHT.search(example)
    )
