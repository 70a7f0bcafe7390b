"""The words that files use for dates and columns, in the languages most often met."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# English, German, French, Spanish, Portuguese, Italian, Dutch, Nordic, Polish, Turkish, Indonesian, Russian.
_MONTH_NAMES = (
    "january januar janner janvier enero janeiro gennaio januari styczen ocak январь января",
    "february februar fevrier febrero fevereiro febbraio februari luty subat февраль февраля",
    "march marz maerz mrz mars marzo marco maart mrt marts marzec mart maret март марта",
    "april avril abril aprile kwiecien nisan апрель апреля",
    "may mai mayo maio maggio mei maj mayis маи мая",
    "june juni juin junio junho giugno czerwiec haziran июнь июня",
    "july juli juillet julio julho luglio lipiec temmuz июль июля",
    "august aout agosto augustus augusti sierpien agustos agustus август августа",
    "september septembre septiembre setiembre setembro settembre wrzesien eylul сентябрь сентября",
    "october oktober octobre octubre outubro ottobre pazdziernik ekim октябрь октября",
    "november novembre noviembre novembro listopad kasim ноябрь ноября",
    "december dezember decembre diciembre dezembro dicembre desember grudzien aralik декабрь декабря",
)
_NAMED = [(name, month) for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()]
MONTHS = {name[:length]: month for name, month in _NAMED for length in (3, 4, 20) if name[:length] != "jui"}
# A season of three months, such as DJF, is dated by its middle one.
SEASONS = {"djfmamjjasondj"[month - 1 : month + 2]: month for month in range(1, 13)}
MONTHS |= SEASONS


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


WEEKDAY_WORDS = word_set(
    "mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday "
    "mo di mi do fr sa so montag dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi "
    "jeudi vendredi samedi dimanche lunes martes miercoles jueves viernes sabado domingo"
)
# Words inside a date that carry no number of their own.
FILLERS = word_set(
    "st nd rd th er de del of the fy cy yr x y d p e r f 年 月 日 년 월 일 г ending ended commencing"
)
PART_MARKS = {
    **dict.fromkeys(word_set("q qtr quarter quartal t tri trim trimestre k kv"), "quarter"),
    **dict.fromkeys(word_set("m mm month"), "month"),
    **dict.fromkeys(word_set("w wk week kw"), "week"),
    **dict.fromkeys(word_set("h s half sem semester"), "half"),
}
HEADINGS = {
    "date": word_set(
        "date dates datetime timestamp time period ds dt datum data fecha periodo periode zeit "
        "zeitraum tarih yearmonth yyyymm yyyymmdd ym epoch unix дата 日期 日付 年月"
    ),
    "year": word_set("year years yr yyyy yy jahr annee an ano anno jaar ar rok yil год 年"),
    "quarter": word_set("quarter qtr q quartal trimestre kwartaal kvartal"),
    "month": word_set("month months mon mo mnth mm mn monat mois mes mese maand manad месяц 月"),
    "week": word_set("week wk woche kw semaine semana settimana weekofyear weeknum"),
    "day": word_set("day dy dd da tag jour dia giorno dag doy dayofyear день 日"),
    "hour": word_set("hour hr hh he stunde heure hora ora uur час"),
    "minute": word_set("minute min mi mm minuto"),
}
_TARGET_WORDS = word_set(
    "y value values target valor valeur wert valore obs_value close ultimo zuletzt schluss dernier"
)
_AMOUNT_WORDS = word_set("sales cnt count total demand revenue quantity qty units amount")
TIME_WORDS = word_set("weekday dayofweek season seas").union(*HEADINGS.values())
STEP_WORDS = word_set("t step obs observation period time day week month quarter year hour")
LABEL_WORDS = word_set("id code no nr num number index rownames row rownum unnamed instant key sku zip flag")
_LEVEL_WORDS = word_set("close rate temp temperature level index humidity pressure speed yield ratio percent")
_PRICE_WORDS = word_set("price preis prix precio balance weight")
_SALE_WORDS = word_set(
    "total sales sale sold units quantity qty demand revenue amount orders count turnover net gross umsatz "
    "menge anzahl betrag absatz quantite montant ventes cantidad ventas importe quantidade vendas omzet"
)
PRODUCT_WORDS = word_set("product item sku article part description artikel produkt produit producto produto")
_TOTAL = r"(sub|grand|zwischen|tages|monats|jahres|gesamt)?[ -]?(totals?|totale|totaal|sum|summe|suma|gesamt)"
TOTAL = re.compile(rf"(?i)\b({_TOTAL}|insgesamt|average|mean|annual|all|world)\b|合計|合计|총계|[иИ]того")
# With any other word, as in "Total Greek yogurt", a label may be a name.
_SPAN = r"(\W|\d|day|daily|week|month|year|ly|annual|page|for|of|the|all)*"
ONLY_TOTAL = re.compile(rf"(?i)^{_SPAN}({_TOTAL}|insgesamt|合計|合计|총계|итого){_SPAN}$")
MISSING_MARK = re.compile(
    r"(?i)^(\W*|n/?a|n\.[acd]\.?|n/?d|nan|nat|null|none|nil|missing|x|m|k\.a\.|s/d|no data|not available"
    r"|#[a-z/0!?]+|\(?(na|[dsxz])\)?|\[[a-z]\]|: ?[a-z]{1,3})$"
)


def folded(name: object) -> str:
    """Names are the same whatever their case, outer spaces or a spreadsheet's leading apostrophe."""
    return str(name).removeprefix("'").strip().casefold()


@lru_cache(maxsize=4096)
def bare(text: str) -> str:
    """Folded and without accents, to look a word up. Too loose for columns: "año" is not "ano"."""
    if not text.isascii():
        letters = (char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
        text = unicodedata.normalize("NFC", "".join(letters)).replace("ı", "i")
    return " ".join(folded(text).split())


def words_of(heading: str) -> list[str]:
    """The words of "OrderDate", "order_date" or "Order date"."""
    return re.findall(r"[^\W\d_]+", bare(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)))


def is_about_time(heading: str) -> bool:
    parts = ("date", "year", "quarter", "month", "week", "day")
    return any(HEADINGS[part].intersection(words_of(heading)) for part in parts)


def kind_of(heading: str) -> str:
    """What a heading suggests of its values: "amount", "level", "price" or nothing."""
    kinds = {"amount": _SALE_WORDS, "level": _LEVEL_WORDS, "price": _PRICE_WORDS}
    return next((kind for kind, words in kinds.items() if words.intersection(words_of(heading))), "")


def value_rank(heading: str) -> int:
    """Lower for a heading that is likelier to name the series to forecast."""
    name = bare(heading)
    is_amount = not _AMOUNT_WORDS.isdisjoint(words_of(heading))
    return (name in _TARGET_WORDS, name in _AMOUNT_WORDS, is_amount, True).index(True)


def find_name(wanted: str, names: Sequence[str]) -> int | None:
    """The position of a name, forgiving case, spacing, punctuation and letters that an encoding garbled."""
    for spelling in (str.strip, folded, bare, _letters_only, _ascii_only):
        key = spelling(wanted)
        found = [position for position, name in enumerate(names) if key and spelling(name) == key]
        if len(found) == 1 or (found and spelling is str.strip):
            return found[0]
    return None


def _letters_only(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", bare(name)))


def _ascii_only(name: str) -> str:
    kept = "".join(re.findall(r"[a-z0-9]", name.lower()))
    return kept if 2 * len(kept) > len(name) else ""
