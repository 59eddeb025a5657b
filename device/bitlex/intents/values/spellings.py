"""The standard spelling of each word that the grammars know, with its variants."""

ENGLISH = {
    "a": "an", "and": "&", "at": "@", "until": "till, til", "minus": "negative",
    "forty": "fourty", "ninth": "nineth", "twelfth": "twelveth, twelth",
    "thousand": "grand", "lakh": "lakhs", "million": "mn", "crore": "crores", "billion": "bn",
    "quarter": "quarters", "second": "seconds, sec, secs", "minute": "minutes, min, mins",
    "hour": "hours, hr, hrs", "day": "days", "week": "weeks, wk, wks", "weekend": "week end",
    "month": "months", "year": "years, yr, yrs", "oclock": "o'clock",
    "noon": "midday, mid day, noontime, high noon", "morning": "this am", "night": "nite",
    "now": "right now, right away, immediately, currently", "today": "todays, all day today",
    "tonight": "tonights, tonite", "yesterday": "yesterdays",
    "tomorrow": "tomorrows, tommorow, tomorow, tmrw, tmr, tomoro",
    "coming": "this coming, upcoming, this upcoming", "next": "this next",
    "last": "this past, previous", "christmas": "xmas", "5 pounds": "fiver", "10 pounds": "tenner",
    "monday": "mon", "tuesday": "tue, tues", "wednesday": "wed, weds",
    "thursday": "thu, thur, thurs", "friday": "fri", "saturday": "sat", "sunday": "sun",
    "january": "jan", "february": "feb", "march": "mar", "april": "apr", "june": "jun",
    "july": "jul", "august": "aug", "september": "sep, sept", "october": "oct",
    "november": "nov", "december": "dec",
}  # fmt: skip

# Other languages have only the words that stand beside digits. Without them, "下午3点" and
# "2 Millionen" would be misread. "h" is an hour either on the clock or of a duration.
OTHER_LANGUAGES = {
    "and": "und, y, e, et, и",
    "minus": "moins, menos, минус, ناقص, マイナス, 负",
    "hundred": "百, सौ",
    "thousand": "tausend, mille, тыс, тысяча, тысячи, тысяч, 千, ألف, الف, آلاف, हज़ार, हजार",
    "万": "萬, 만",
    "lakh": "लाख",
    "million": "mio, millionen, millón, millones, milhão, milhões, млн, миллион, миллиона, "
    "миллионов, مليون, ملايين, 百万",
    "crore": "करोड़, 千万",
    "亿": "億",
    "billion": "mrd, milliarde, milliarden, milliard, milliards, млрд, миллиард, مليار",
    "half": "media, meia, demi, demie, 半, ونصف, والنصف",
    "quarter": "cuarto, le quart",
    "second": "sek, sekunde, sekunden, segundo, segundos, seconde, secondes, сек, секунду, "
    "секунды, секунд, 秒, 秒钟, 秒間, ثانية, ثوان, ثواني, सेकंड",
    "minute": "minuten, minuto, minutos, minuti, мин, минуту, минуты, минут, 分, 分钟, 分鐘, 分間, "
    "분, دقيقة, دقائق, मिनट",
    "hour": "std, stunde, stunden, 小时, 个小时, 小時, 時間, 시간, ساعة, ساعات, घंटा, घंटे",
    "h": "hora, horas, heure, heures, ч, час, часа, часов",
    "day": "tage, tagen, día, días, dia, dias, jour, jours, день, дня, дней, 天, 日間, "
    "يوم, أيام, दिन",
    "week": "woche, wochen, semana, semanas, semaine, semaines, неделю, недели, недель, 週間, "
    "أسبوع, أسابيع, हफ़्ते",
    "at": "um, gegen, a las, a la, las, à, às, vers, alle, om, kl, klo, в, الساعة",
    "for": "für, por, para, durante, pour, pendant, на, لمدة",
    "in": "en, em, dans, dentro de, через",
    "later": "后, 後",
    "oclock": "uhr, uur, 点, 点钟, 點, 時, 时, 시, बजे",
    "noon": "mittags, mediodía, del mediodía, midi, meio dia, полдень, 中午, 正午, ظهرا",
    "midnight": "mitternacht, medianoche, minuit, meia noite, полночь, 午夜",
    "morning": "morgens, früh, vormittags, de la mañana, por la mañana, da manhã, du matin, утра, "
    "上午, 早上, 凌晨, 午前, 朝, 오전, صباحا, सुबह",
    "afternoon": "nachmittags, da tarde, de l'après-midi, 下午, दोपहर",
    "evening": "abends, du soir, вечера, 傍晚, 夕方, शाम",
    "pm": "de la tarde, por la tarde, 午後, 오후, مساء",
    "night": "nachts, de la noche, por la noche, da noite, ночи, 晚上, 夜, रात",
    "today": "heute, hoy, hoje, aujourd'hui, сегодня, 今天, 今日, اليوم, आज",
    "tomorrow": "morgen, mañana, amanhã, demain, завтра, 明天, 明日, غدا",
    "": "の, に, 的",
}

# A misspelling of one of these long words can be nothing else.
OFTEN_MISSPELT = [
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "tomorrow",
    "tonight", "yesterday", "afternoon", "midnight", "minutes", "seconds", "february",
    "september", "october", "november", "december", "hundred", "thousand", "quarter", "dollars",
]  # fmt: skip
