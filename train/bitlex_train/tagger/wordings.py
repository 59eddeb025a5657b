"""Model-written ways to say each kind of value in English, for slots that have few examples."""

import re
from random import Random

# A <name> stands for any wording of that name, and # for a digit.
_GRAMMAR = {
    "digit": "one|two|three|four|five|six|seven|eight|nine",
    "tens": "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety",
    "teen": "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen",
    "count": "#|#|##|#0|#5|<digit>|<digit>|<teen>|<tens>|<tens> <digit>|<tens>-<digit>",
    "number": "<count>|<count>|<count>|<count>|###|#.#|#,###|<digit> hundred|a hundred and <tens>",
    "figure": "#|##|#0|###|#00|####|##.##|#.#0|#,###|#,##0.#0",
    "currency": "dollars|euros|pounds|bucks|quid|cents|yen|rupees|USD|EUR|GBP",
    "money": "$<figure>|$<figure>|£<figure>|€<figure>|<figure>€|<figure> €|<figure>$|$#k"
    "|<figure> <currency>|<figure> <currency>|<number> <currency>|<number> <currency>"
    "|<digit> thousand <currency>|EUR <figure>|<count> dollars and <count> cents",
    "units": "seconds|minutes|minutes|minutes|hours|hours|days|weeks|months|min|mins|sec|hrs",
    "duration": "<count> <units>|<count> <units>|<count> <units>|<count> <units>|an hour|a minute"
    "|one hour|a week|half an hour|an hour and a half|a quarter of an hour|a couple of <units>"
    "|<digit> and a half <units>|#.5 <units>|#h|##m|##s|##min|#h ##m|# hours and ## minutes"
    "|<digit> hours <tens> minutes|<count> minutes and <count> seconds",
    "weekday": "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday",
    "month": "January|February|March|April|May|June|July|August|September|October|November"
    "|December|Jan|Feb|Aug|Sept|Oct|Dec",
    "day": "1st|2nd|3rd|21st|#th|1#th|2#th|first|third|fifth|tenth|twelfth|twenty second",
    "date": "today|tomorrow|tomorrow|yesterday|<weekday>|<weekday>|next <weekday>|this <weekday>"
    "|last <weekday>|next week|the day after tomorrow|<month> <day>|<month> 1#|<day> of <month>"
    "|2# <month>|<month> #, 202#|<weekday> the <day>|1#/0#|#/#/202#|202#-0#-1#",
    "hour": "#|#|10|11|12",
    "half": "am|pm|pm|AM|PM|a.m.|p.m.",
    "past": "00|00|05|10|15|20|25|30|30|40|45|50|1#|4#",
    "time": "<hour><half>|<hour> <half>|<hour>:<past>|<hour>:<past><half>|<hour>:<past> <half>"
    "|1#:<past>|0#:<past>"
    "|<digit> <half>|<digit> thirty|<digit> forty five <half>|<hour> o'clock|<digit> o'clock|noon"
    "|midnight|half past <digit>|quarter to <digit>|quarter past <hour>|ten past <digit>"
    "|<hour>.<past><half>|<hour> in the morning|<digit> in the evening",
    "datetime": "<date>|<time>|<date> at <time>|<date> at <time>|<time> <date>|<time> on <weekday>"
    "|<date> <time>|tonight|this evening|tomorrow morning|<weekday> afternoon|tomorrow night",
}
_WORDINGS = {name: wordings.split("|") for name, wordings in _GRAMMAR.items()}
_PART = re.compile(r"<(\w+)>|#")


def wording(name: str, random: Random) -> str:
    """Draws a wording of a kind of value, or of another name in the grammar."""

    def part(found: re.Match[str]) -> str:
        return wording(found[1], random) if found[1] else str(random.randint(1, 9))

    return _PART.sub(part, random.choice(_WORDINGS[name]))
