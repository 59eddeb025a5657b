"""Each language's negators, as tokens. Japanese negates by endings, which are not tokens."""

NEGATORS = {
    "en": "not no never nor don't dont doesn't doesnt didn't didnt won't wont wouldn't shouldn't "
    "shouldnt mustn't needn't can't cant cannot couldn't isn't isnt aren't wasn't haven't hasn't",
    "es": "no ni nunca jamás jamas tampoco ningún ninguna",
    "fr": "ne pas jamais aucun aucune non",
    "de": "nicht nich kein keine keinen keinem keinesfalls nie niemals",
    "pt": "não nao nem nunca jamais nenhum nenhuma",
    "ru": "не нет ни никогда нельзя",
    "zh": "不 别 勿 没 沒 甭",
    "ja": "",
    "hi": "मत नहीं नही न ना",
    "ar": "لا ولا لن لم ليس مش بلاش",
}
