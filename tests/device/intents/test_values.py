import json
import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bitlex import BitlexError, Money, parse_value
from bitlex.intents.values import KINDS, as_json, kind_of, spellings
from tests.benchmarks import values as benchmark

NOW = datetime(2022, 3, 15, 9, 0)  # a Tuesday


def minutes(count):
    return timedelta(minutes=count)


def march(day, *clock):
    return datetime(2022, 3, day, *clock) if clock else date(2022, 3, day)


# By kind: each value, and the wordings that must give it, separated by bars.
WORDINGS = {
    "number": [
        (25, "25|twenty five|Twenty-Five|٢٥|२५|２５|25 people|a table for 25|to 25%"),
        (25, "25 Personen|25人"),
        (4, "4 people|four of us|ok, four please|the fourth one|4th|number 4|#4|it's 4"),
        (1250, "1,250|1 250|1'250|one thousand two hundred and fifty|twelve hundred fifty|1.25k"),
        (1250.5, "1,250.50|1.250,50|1 250,5|1250.5"),
        (2_500_000, "2.5 million|two and a half million|2.500.000|25 lakh|25,00,000|250万"),
        (1_500_000, "a million and a half|1,5 Millionen|one million five hundred thousand"),
        (205_030, "two hundred and five thousand thirty"),
        (100, "a hundred|hundred|one hundred percent"),
        (1.5, "1.5|1,5|1½|1 1/2|one and a half|one point five"),
        (0.75, "three quarters|3/4|.75|0.750|point seven five"),
        (3.142, "3.142"),
        (100.5, "one hundred point five"),
        (-5, "-5|−5|minus five|negative 5 degrees"),
        (6, "half a dozen"),
        (2, "a couple|my wife and I|me and my dad|twice|second|two tickets"),
        (1, "a room|just me|once|one"),
        (0, "zero|none|no kids"),
        (None, "|many|a few|a lot|a little more|4 or 5|4-5|4 to 5|not 4|more than 4|no idea|no"),
        (None, "1.250|1,2,3|two hundered fiv|twenty fiv|two thirds|a third|5 mil|hundreds|10²"),
        (None, "thousand thousand|one two|7:30|2 adults and a child|1e5|a moment|5m|no thanks"),
    ],
    "money": [
        (Money(1250.5, "USD"), "$1,250.50|1250.5 dollars|USD 1,250.50|US$1250.50|1250 dollars 50"),
        (Money(1250.5, "EUR"), "1.250,50 €|1 250,50 €|€1,250.50|1250€50|1250,50 Euro|1250,5 евро"),
        (Money(1250, "EUR"), "1.250 €|€1,250|EUR 1250"),
        (Money(5.5, "GBP"), "five pounds fifty|£5.50|5 pounds and 50 pence|five and a half quid"),
        (Money(0.5, "GBP"), "50p|fifty pence"),
        (Money(10, "GBP"), "a tenner|10£"),
        (Money(1.5, "USD"), "a dollar fifty|a dollar and a half|one dollar and fifty cents"),
        (Money(2000, "USD"), "$2k|two thousand bucks|for about 2,000 US dollars|$2 grand"),
        (Money(2_000_000, "USD"), "$2m|$2 million|2 millones de dólares"),
        (Money(20, "CAD"), "$20 CAD|C$20|twenty Canadian dollars"),
        (Money(500, "JPY"), "¥500|￥５００|500円|500 yen"),
        (Money(500, "CNY"), "500元|¥500 RMB|500块钱"),
        (Money(100_000, "INR"), "₹1,00,000|Rs. 100000|1 lakh rupees|१००००० रुपये"),
        (Money(50, "BRL"), "R$ 50|R$50,00"),
        (Money(-5, "USD"), "-$5|$-5|minus five dollars"),
        (Money(50, None), "50|fifty|50 pesos|50 kr"),
        (None, "|euros|a few dollars|twelve fifty|$1.250|50 people|€50 dollars|$5-10|5 dollars 5"),
    ],
    "duration": [
        (minutes(10), "ten minutes|for 10 min|10-minute|10m|10 more minutes|another ten minutes"),
        (minutes(10), "600 seconds|10 Minuten|10分钟|на 10 минут|١٠ دقائق|um, make it 10 mins"),
        (minutes(10), "a ten minute timer|10 minuets|00:10:00|an extra 10 minutes|10:00 minutes"),
        (minutes(90), "an hour and a half|one and a half hours|1.5h|1,5 Stunden|1h30|1 hour 30"),
        (minutes(90), "1 hora y media|1½ hours|1:30 hours|an hour and thirty minutes"),
        (minutes(75), "1h 15m|1h15m|1 hr, 15 mins|an hour and a quarter"),
        (minutes(30), "half an hour|a half hour|half-hour|a half an hour|1/2 hour"),
        (minutes(45), "three quarters of an hour|forty-five minutes"),
        (minutes(15), "a quarter of an hour|quarter hour"),
        (minutes(60), "the next hour|another hour|a whole hour"),
        (minutes(2), "a couple of minutes"),
        (timedelta(seconds=22), "twenty two seconds|22s"),
        (timedelta(seconds=20), "twenty second|twenty seconds"),
        (timedelta(14), "two weeks|a fortnight|14 nights"),
        (None, "|10|1:30|a few minutes|minutes|5-10 minutes|5 to 10 minutes|2 months|-5 minutes"),
        (None, "halbe Stunde|ten minutes or twenty|5 minutes 2 hours|99999999999999 days"),
    ],
    "time": [
        (time(7), "7|at 7|seven o'clock|7am|7 a.m.|7 in the morning|0700|um 7 Uhr|7点"),
        (time(7), "oh seven hundred|let's do 7|7 would be great"),
        (time(19), "7pm|7 P.M.|7p|seven p. m.|7 tonight|this evening at 7|19h|в 7 вечера|晚上7点"),
        (time(8, 30), "half past eight|eight thirty|8.30|830am|half eight|a las 8 y media|8点半"),
        (time(14, 30), "14:30|14h30|14.30 Uhr|à 14 h 30|14 Uhr 30|午後2時30分|下午2:30|١٤:٣٠"),
        (time(14, 30), "1430 hours|saat 14:30|2:30 de la tarde|दोपहर 2:30 बजे|2:30 مساءً"),
        (time(16, 45), "quarter to five pm|a quarter till 5 in the afternoon"),
        (time(16, 45), "15 minutes before 5pm|tomorrow at 4:45 in the afternoon"),
        (time(7, 5), "seven oh five|five past seven|7:05|5 after 7"),
        (time(12), "noon|12pm|12 noon|midday|at 12"),
        (time(0), "midnight|12am|12 midnight|12 at night|24:00"),
        (time(12, 45), "quarter to one pm"),
        (time(23, 50), "ten to midnight|10 to 12 at night"),
        (time(9, 45), "in 45 minutes|45 minutes from now"),
        (time(11), "in 2 hours|2 hours|in 2h"),
        (None, "|morning|soon|tomorrow|25:00|7:60|14:30 am|6 to 7 pm|from 5 to 7|5-6pm|7am - 9am"),
        (None, "5pm EST|14:30 UTC|not 14:30|halb 8|7am and 8am|8pm in the morning"),
        (None, "in 5|3 nights|akşam 7:30"),
    ],
    "date": [
        (march(15), "today|tonight|this morning|this Tuesday|the 15th|today's|in 2 hours"),
        (march(16), "tomorrow|tmrw|Wednesday|wendesday|on Wed|tomorrow at 7pm|in a day|明天"),
        (march(17), "the day after tomorrow|two days from now|in 2 days' time|17 March|March 17th"),
        (march(22), "Tuesday|next Tuesday|in a week|a week today|the twenty second"),
        (march(25), "next Friday|Friday next week|next week on Friday|a week on Friday"),
        (march(25), "the last Friday of the month|the fourth Friday in March|Friday the 25th"),
        (march(14), "yesterday|last night|last Monday|a day ago"),
        (march(19), "this weekend|at the weekend|this coming weekend|Saturday"),
        (march(31), "the end of the month|the last day of March"),
        (date(2022, 4, 11), "11/04|11.04.|11.4.2022|11-04-22|2022-04-11|4月11日"),
        (date(2022, 4, 11), "April eleventh|11th"),
        (date(2022, 4, 1), "next month|in April|the first of next month|the start of April"),
        (date(2022, 12, 25), "12/25|25/12|Christmas|Dec. 25, 2022"),
        (date(2023, 1, 5), "5 Jan|January 5 next year|the fifth of January twenty twenty three"),
        (date(1985, 2, 3), "3/2/85|February third nineteen eighty five"),
        (None, "|soon|7pm|30 February|13/13|Mondays|every Monday|Monday to Friday|May 5 to 9"),
        (None, "Friday 7 January 2016|not tomorrow|some days ago|in 99999 years|next day|1/1/0000"),
    ],
    "datetime": [
        (march(25, 12), "next friday at noon|noon next Friday|12pm on the 25th|2022-03-25T12:00"),
        (march(16, 7), "at 7|7am|tomorrow morning at seven|16 March 7:00"),
        (march(16, 7), "morgen um 7 Uhr|明日の7時|mañana a las 7 de la mañana"),
        (march(15, 19, 30), "7:30pm|tonight at half past seven|at 7.30 this evening|19h30"),
        (march(16, 0), "midnight|tonight at midnight|12am tomorrow"),
        (march(19, 1), "Friday night at 1|1am Friday night|1am Saturday"),
        (march(15, 9, 10), "in ten minutes|for 10 minutes|10 minutes from now|10分钟后"),
        (march(15, 7), "2 hours ago|today at 7"),
        (NOW, "now|right now|at 9"),
        (march(16), "tomorrow|tomorrow morning"),
        (march(22), "the twenty second"),
        (march(19), "this weekend"),
        (None, "|this week|after lunch|Freitag um 14:30|tomorrow morning at 9pm|next week at 5"),
    ],
}  # fmt: skip


@pytest.mark.parametrize("kind", WORDINGS)
def test_each_wording_gives_its_value_in_its_type(kind):
    cases = [(text, value) for value, texts in WORDINGS[kind] for text in texts.split("|")]
    read = [(text, parse_value(text, kind, NOW), value) for text, value in cases]
    assert [case for case in read if repr(case[1]) != repr(case[2])] == []


def test_most_values_of_a_public_data_set_are_read_right():
    for half in benchmark.HALVES:
        right = [read == truth for part, *_, truth, read in benchmark.readings() if part == half]
        assert sum(right) >= 0.92 * len(right) > 500


def test_an_app_may_put_the_month_first():
    assert parse_value("11/04", "date", NOW, month_first=True) == date(2022, 11, 4)
    assert parse_value("25/12", "date", NOW, month_first=True) == date(2022, 12, 25)
    assert parse_value("2022-04-11", "date", NOW, month_first=True) == date(2022, 4, 11)


def test_a_month_later_ends_with_the_shorter_month():
    assert parse_value("in a month", "date", datetime(2024, 1, 31)) == date(2024, 2, 29)


def test_now_is_the_local_time_by_default():
    before, read, after = datetime.now(), parse_value("now", "datetime"), datetime.now()
    assert before <= read <= after


class Berlin(tzinfo):
    """Central European Time in the spring of 2022, when 02:00 on 27 March became 03:00."""

    def dst(self, moment):
        return timedelta(hours=moment.replace(tzinfo=None) >= datetime(2022, 3, 27, 2))

    def utcoffset(self, moment):
        return timedelta(hours=1) + self.dst(moment)


def test_an_hour_is_an_hour_and_a_clock_time_is_local_when_the_clocks_change():
    now = datetime(2022, 3, 26, 23, tzinfo=Berlin())
    assert parse_value("in 8 hours", "datetime", now).isoformat() == "2022-03-27T08:00:00+02:00"
    assert parse_value("at 7am", "datetime", now).isoformat() == "2022-03-27T07:00:00+02:00"


def test_text_is_given_back_as_it_is():
    assert parse_value(" 007 ", "text") == " 007 "


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((7, "time"), "expected text"), (("7", "hour"), "number, money"), (("7", "time", 0), "now")],
)
def test_a_wrong_argument_is_named(arguments, message):
    with pytest.raises(BitlexError, match=message):
        parse_value(*arguments)


def test_values_have_a_json_form():
    found = [Money(5, "EUR"), minutes(1), march(16), time(7), march(16, 7), 1.5, "a", None]
    assert json.dumps([*map(as_json, found)]) == (
        '[{"amount": 5, "currency": "EUR"}, 60.0, "2022-03-16", "07:00:00", '
        '"2022-03-16T07:00:00", 1.5, "a", null]'
    )


@pytest.mark.parametrize(
    ("kind", "examples"),
    [
        ("number", "2|four|3 people|for 6"),
        ("number", "1|a double room|two rooms|a suite"),
        ("number", "1000|2500|1999|20"),
        ("number", "to fifty percent|20%|max"),
        ("number", "first|2nd|the third"),
        ("money", "$20|50|fifty euros|6476"),
        ("money", "20 €|1.250,50 €|50 Euro"),
        ("duration", "ten minutes|for an hour|in 5 minutes|30 seconds"),
        ("duration", "10 Minuten|2 Stunden"),
        ("time", "7|7:30|six pm|noon"),
        ("time", "um 7 Uhr|14h30|3点"),
        ("date", "tomorrow|Friday|the 5th|next week|tonight"),
        ("datetime", "tomorrow|at 5pm|Friday at noon"),
        ("datetime", "in ten minutes|in an hour|at 5"),
        ("text", ""),
        ("text", "0042|1234|7"),
        ("text", "4821|9937|1204"),
        ("text", "555-1234|+44 20 7946 0958|(212) 555 0100|07700900123"),
        ("text", "A123|BA 249|LH400"),
        ("text", "12 Main Street|221b Baker Street|5 Elm Road"),
        ("text", "my wife|me|my mom|Ana"),
        ("text", "Maroon 5|One Direction|Adele|Queen"),
        ("text", "April|Tom|Maria"),
        ("text", "acht Uhr|halb neun|siebzehn Uhr"),
    ],
)
def test_examples_decide_the_kind(kind, examples):
    assert kind_of(examples.split("|") if examples else []) == kind


UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
UNITS = [*UNITS.split(), "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def spoken(number):
    for scale, name in (10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"):
        if number >= scale:
            rest = number % scale
            return f"{spoken(number // scale)} {name}" + (f" and {spoken(rest)}" if rest else "")
    tens, unit = divmod(number, 10)
    return UNITS[number] if number < 20 else TENS[tens - 2] + (f"-{UNITS[unit]}" if unit else "")


@given(st.integers(0, 10**12 - 1))
def test_a_number_reads_back_from_words_and_from_digits(number):
    assert parse_value(spoken(number), "number") == number
    assert parse_value(f"{number:,}", "number") == number
    german = f"{number:,}".replace(",", ".") + ",25 €"
    assert parse_value(german, "money") == Money(number + 0.25, "EUR")


@given(
    st.datetimes(datetime(1000, 1, 1)).map(lambda moment: moment.replace(second=0, microsecond=0)),
    st.sampled_from(["%A, %d %B %Y at %I:%M %p", "%b %d, %Y %H:%M", "%Hh%M %d.%m.%Y", "%FT%T"]),
)
def test_a_moment_reads_back_from_what_strftime_writes(moment, form):
    assert parse_value(moment.strftime(form), "datetime", NOW) == moment


WORDED = [text for cases in WORDINGS.values() for _, texts in cases for text in texts.split("|")]
KNOWN = sorted({*spellings.ENGLISH, *spellings.OTHER_LANGUAGES, *" ".join(WORDED).split()})
PIECES = st.sampled_from(KNOWN) | st.integers(0, 10**40).map(str) | st.text(max_size=2)
TEXTS = st.lists(PIECES | st.sampled_from(WORDED), max_size=4).map(" ".join)
ZONES = st.sampled_from([None, UTC, timezone(timedelta(hours=-23))])
NOWS = st.datetimes(timezones=ZONES) | st.sampled_from([datetime.min, datetime.max])
TYPES = dict(zip(KINDS, [int | float, Money, timedelta, date, time, date, str], strict=True))


@pytest.mark.desktop
@settings(max_examples=300)
@given(TEXTS, NOWS, st.booleans())
def test_any_text_at_any_time_gives_its_kind_or_none(text, now, month_first):
    for kind, expected in TYPES.items():
        assert isinstance(parse_value(text, kind, now, month_first=month_first), expected | None)
    assert kind_of([text]) in KINDS


def test_a_text_too_long_for_a_value_is_not_read():
    assert {parse_value("1" * 5_000_000, kind) for kind in KINDS if kind != "text"} == {None}


@pytest.mark.desktop
def test_reading_a_value_needs_no_numpy():
    program = "import sys, bitlex; bitlex.parse_value('7', 'time'); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
