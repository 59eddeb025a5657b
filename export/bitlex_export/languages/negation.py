"""How the bundled languages forbid a command, in the patterns of `bitlex.intents.cues`.

They are model-written. A stack tries every language's on every text, so none may be English, and a
bare "not" is never enough: "no funciona" and "geht nicht" forbid nothing.
"""

from bitlex.intents.cues import BEFORE, BREAK, STATEMENT, VERB, WITHIN, Patterns

_ES = (
    "abras|actives|agregues|apagues|añadas|bajes|bloquees|borres|cambies|canceles|cierres|compres|"
    "desactives|desbloquees|despiertes|elimines|enciendas|envíes|envies|hagas|llames|mandes|"
    "muestres|pagues|pares|pidas|pongas|prendas|recuerdes|reproduzcas|reserves|subas|transfieras|"
    "abra|apague|cancele|cierre|encienda|envíe|haga|llame|ponga"
)
_PT = (
    "abaixe|abra|acenda|acendas|adicione|apague|apagues|ative|aumente|bloqueie|cancele|chame|"
    "coloque|compre|desative|desligue|desligues|destranque|diminua|envie|exclua|faça|feche|ligue|"
    "ligues|mande|mostre|mude|pague|pare|peça|ponha|reserve|toque|tranque|transfira"
)
_FR = (
    "n'achète|n'active|n'ajoute|n'allume|n'allumez|n'annule|n'annulez|n'appelle|n'appelez|n'arrête|"
    "n'augmente|n'efface|n'envoie|n'envoyez|n'ouvre|n'ouvrez|n'éteins|n'éteignez|n'eteins|"
    "ne_baisse|ne_bloque|ne_change|ne_commande|ne_coupe|ne_fais|ne_ferme|ne_fermez|ne_joue|"
    "ne_lance|ne_mets|ne_mettez|ne_paie|ne_réserve|ne_supprime|ne_transfère|ne_verrouille|ne_vire"
)
_DE = (
    "abbrechen|abschließen|abspielen|anmachen|anrufen|anschalten|aufmachen|ausmachen|ausschalten|"
    "bestellen|bezahlen|buchen|einschalten|löschen|öffnen|schicken|schließen|senden|sperren|"
    "spielen|stellen|stornieren|überweisen|wecken|zumachen"
)
_DE_PARTICLE = "ab|an|auf|aus|ein|zu|lauter|leiser"
_RU = (
    "блокируй|бронируй|буди|включай|выключай|добавляй|заказывай|закрывай|запускай|звони|играй|"
    "меняй|напоминай|оплачивай|останавливай|отключай|открывай|отменяй|отправляй|переводи|"
    "показывай|покупай|ставь|удаляй"
)
_AR = (
    "تتصل|تحجز|تحذف|تحول|تدفع|تذكرني|ترسل|ترفع|تشغل|تشعل|تضبط|تضف|تطفئ|تطلب|تغلق|تغير|تفتح|"
    "تقفل|تقم|تلغ|تلغي|توقف"
)

NEGATION: dict[str, Patterns] = {
    "es": {
        BEFORE: ("no quiero|necesito|hace_falta que", "no es necesario", "deja|deje de"),
        VERB: (f"no|nunca me|te|le|lo|la|los|las? {_ES}",),
        BREAK: ("pero|porque|sino",),
    },
    "pt": {
        BEFORE: ("não|nao quero|preciso que", "não|nao precisa", "pare|deixe de"),
        VERB: (f"não|nao|nunca me|o|a? {_PT}",),
        BREAK: ("porque|porém",),
    },
    "fr": {
        BEFORE: ("ne veux pas que", "pas besoin|la_peine de", "^|merci_de|veuillez ne pas"),
        VERB: (_FR,),
        STATEMENT: (
            f"je|il|elle|on|ça|qui|se {_FR}",
            "dont j'ai|je|tu|il|elle|nous|vous|le|la|les",
        ),
        BREAK: ("mais|parce",),
    },
    "de": {
        BEFORE: ("bitte nicht|kein|keine|keinen|niemals", "will|möchte nicht dass", "hör auf"),
        WITHIN: ("bestell|bestelle|schick|schicke|spiel|spiele|stell|stelle kein|keine|keinen",),
        VERB: (f"nicht {_DE}|{_DE_PARTICLE}",),
        STATEMENT: (
            f"geht|gehen|ging|ist|sind|springt|kommt|kam|sich|mich einfach|immer_noch? nicht "
            f"{_DE}|{_DE_PARTICLE}",
            "nicht an|auf|aus|zu der|die|das|den|dem|mein|meine|meinem|meinen|meiner",
            "vergiss|vergessen_sie nicht zu",
        ),
        BREAK: ("aber|sondern|weil",),
    },
    "ru": {
        BEFORE: ("не надо|нужно|стоит", "не хочу чтобы", "перестань|хватит"),
        VERB: (f"не {_RU}|{_RU.replace('|', 'те|')}те",),
        BREAK: ("но|потому",),
    },
    "zh": {
        BEFORE: ("不要|不用|不必|别|別|请勿|請勿|不许|不許|不需要|无需|無需",),
        STATEMENT: (
            "特|分|区|區|性|类|類|告|级|級|识|識|个|個|差 别|別",
            "别|別 人|的|墅|处|處|忘|の|に|れ|物|々",
            "要不要|用不用|不要忘",
        ),
        BREAK: ("但是|因为|因為",),
    },
    "ja": {
        WITHIN: ("ないで|なくていい|なくてもいい",),
        STATEMENT: ("ないです|ないでしょ|忘れないで",),
    },
    "hi": {WITHIN: ("मत",), STATEMENT: ("मत भूलना|भूलो|भूलें", "भूलना मत"), BREAK: ("लेकिन|क्योंकि",)},
    "ar": {BEFORE: ("لا داعي|حاجة",), VERB: (f"لا|ولا {_AR}",), BREAK: ("لكن|ولكن|لأن",)},
}
