"""Dates in other languages and scripts: the names of months and weekdays, and other digits."""

import re
import unicodedata
from functools import lru_cache

# From January on. `|` joins the spellings of one month, such as its genitive.
_MONTHS = {
    "ar": "يناير فبراير مارس أبريل|ابريل|إبريل مايو يونيو يوليو أغسطس|اغسطس سبتمبر أكتوبر|اكتوبر نوفمبر ديسمبر",
    "cs": """leden|ledna únor|února březen|března duben|dubna květen|května červen|června červenec|července srpen|srpna
        září říjen|října listopad|listopadu prosinec|prosince""",
    "da": "januar februar marts april maj juni juli august september oktober november december",
    "de": "januar|jänner februar märz|maerz april mai juni juli august september oktober november dezember",
    "el": """ιανουάριος|ιανουαρίου φεβρουάριος|φεβρουαρίου μάρτιος|μαρτίου απρίλιος|απριλίου μάιος|μαΐου
        ιούνιος|ιουνίου ιούλιος|ιουλίου αύγουστος|αυγούστου σεπτέμβριος|σεπτεμβρίου οκτώβριος|οκτωβρίου
        νοέμβριος|νοεμβρίου δεκέμβριος|δεκεμβρίου""",
    "en": "january february march april may june july august september october november december",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre|setiembre octubre noviembre diciembre",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "he": "ינואר פברואר מרץ|מרס אפריל מאי יוני יולי אוגוסט ספטמבר אוקטובר נובמבר דצמבר",
    "hi": "जनवरी फ़रवरी|फरवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर|सितम्बर अक्टूबर|अक्तूबर नवंबर|नवम्बर दिसंबर|दिसम्बर",
    "hr": """siječanj|siječnja veljača|veljače ožujak|ožujka travanj|travnja svibanj|svibnja lipanj|lipnja srpanj|srpnja
        kolovoz|kolovoza rujan|rujna listopad|listopada|listopadu studeni|studenog|studenoga prosinac|prosinca""",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "nb": "januar februar mars april mai juni juli august september oktober november desember",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
    "pl": """styczeń|stycznia luty|lutego marzec|marca kwiecień|kwietnia maj|maja czerwiec|czerwca lipiec|lipca
        sierpień|sierpnia wrzesień|września październik|października listopad|listopada grudzień|grudnia""",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "ru": """январь|января февраль|февраля март|марта апрель|апреля май|мая июнь|июня июль|июля август|августа
        сентябрь|сентября октябрь|октября ноябрь|ноября декабрь|декабря""",
    "sv": "januari februari mars april maj juni juli augusti september oktober november december",
    "th": "มกราคม กุมภาพันธ์ มีนาคม เมษายน พฤษภาคม มิถุนายน กรกฎาคม สิงหาคม กันยายน ตุลาคม พฤศจิกายน ธันวาคม",
    "tr": "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
    "uk": """січень|січня лютий|лютого березень|березня квітень|квітня травень|травня червень|червня липень|липня
        серпень|серпня вересень|вересня жовтень|жовтня листопад|листопада грудень|грудня""",
}
_SHORT_MONTHS = """
    jan|janv|ene|gen|sty|oca|янв feb|févr|fév|fev|lut|şub|фев|февр mar|mär|mrz|mrt|мар apr|avr|abr|kwi|nis|апр may|mag
    jun|giu|cze|haz|июн jul|juil|lug|lip|tem|июл aug|ago|sie|ağu|авг sep|sept|set|wrz|eyl|сен|сент
    oct|okt|ott|out|paź|eki|окт nov|lis|kas|ноя|нояб dec|dez|dic|gru|ara|дек
"""
# In Polish or Czech. In Croatian each is the month before.
_SHARED_MONTHS = {"listopad": 11, "listopada": 11, "listopadu": 11, "lis": 11, "lip": 7}
_WEEKDAYS = """
    montag dienstag mittwoch donnerstag freitag samstag sonnabend sonntag lundi mardi mercredi jeudi vendredi samedi
    dimanche lunes martes miércoles jueves viernes sábado domingo segunda-feira terça-feira quarta-feira quinta-feira
    sexta-feira lunedì martedì mercoledì giovedì venerdì sabato domenica maandag dinsdag woensdag donderdag vrijdag
    zaterdag zondag понедельник вторник среда четверг пятница суббота воскресенье poniedziałek wtorek środa czwartek
    piątek sobota niedziela pazartesi salı çarşamba perşembe cuma cumartesi pazar
"""
_ALSO_ENGLISH = re.compile(r"Mars|MARS|Augustus|(?i:marco|set|out|ago|gen|mag|lip|lug|ott|haz|lut|nis)")
_ALSO_NAMES = re.compile(r"Julio|Avril|Abril|Maja|Mayo|mayo")
_EAST_ASIAN_WEEKDAY = re.compile(
    r"[月火水木金土日](?:曜日?)?|(?:星期|周|週)[一二三四五六日天]|[월화수목금토일](?:요일)?"
)

# `\w` leaves out the marks that many scripts write their vowels with.
WORD = r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963\u0e31-\u0e4e]){2,14}"
_STAND_INS = str.maketrans("／－．：（），،‐‑İıſ", "/-.:(),,--Iis")  # the last three match in any case
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_BUDDHIST_YEAR = re.compile(r"(?<!\d)(?:๒[๔-๖]|(?:(?<=[ก-์] )|(?<=ศ\. )|(?<=ศ\.))2[4-6])\d\d(?!\d)")
# Hijri, Persian and Bikram Sambat years look like Gregorian ones, but their months are others.
_FOREIGN_YEAR = re.compile(r"(?<!\d)(?:[١۱][٣٤۳۴]\d\d|२०[६-९]\d)(?!\d)")
_BUDDHIST_ERA = 543


def month_named(word: str) -> int | None:
    """The number of the month that a word names, in any of the languages."""
    key = _key(word)
    return _FULL_NAMES.get(key) or _SHORT_NAMES.get(key)


def is_shared_month(word: str) -> bool:
    """Whether a word names different months in different languages."""
    return _key(word) in _SHARED_MONTHS


def shared_month(word: str, after_day: str | None, is_croatian: bool | None) -> int | None:
    """The month that such a word names, if the note's language and the mark after the day leave no doubt.

    Poles write "5 listopada", Croats "5. listopada" and Czechs "5. listopadu".
    """
    key, signs = _key(word), {is_croatian}
    if after_day == "":
        signs.add(False)
    elif after_day == ".":
        signs.add({"listopada": True, "listopadu": False}.get(key))
    signs.discard(None)
    return _SHARED_MONTHS[key] - (True in signs) if len(signs) == 1 else None


def looks_croatian(text: str) -> bool | None:
    """Whether a text's letters are Croatian, as against Polish or Czech. None if they do not tell."""

    def has(letters: str) -> bool:
        return any(letter in text for letter in letters)

    if has("ąęłńśźżřěůý"):
        return None if has("đ") else False
    return True if has("čđšž") and not has("áí") else None


def is_weekday(word: str) -> bool:
    """Whether a word names a weekday in a language other than English."""
    return _key(word) in _WEEKDAY_KEYS or bool(_EAST_ASIAN_WEEKDAY.fullmatch(word))


def is_full_date(match: re.Match[str]) -> bool:
    """Whether a match with a foreign month is a date. In a sentence, "3 Mars 2020" and "5 set 2024" may be English."""
    stands_alone = match.start() == 0 and match.end() == len(match.string)
    unmistakable = stands_alone or match["of"] or not _ALSO_ENGLISH.fullmatch(match["month"])
    return bool(unmistakable and month_named(match["month"]))


def is_partial_date(match: re.Match[str]) -> bool:
    """Whether a foreign month with no day or no year is a date. "Mars 2020" is a rover, and "2. Julio" a person."""
    word = match["month"]
    doubtful = _ALSO_ENGLISH.fullmatch(word) or ("day" in match.re.groupindex and _ALSO_NAMES.fullmatch(word))
    return _key(word) in _FULL_NAMES and bool(match["of"] or not doubtful)


def _key(word: str) -> str:
    """Without case or accents, which file names often lack, and without Hebrew's "in"."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.casefold()))
    return plain.replace("ı", "i").removeprefix("ב")


def _numbered(year: str) -> dict[str, int]:
    return {_key(word): number for number, month in enumerate(year.split(), 1) for word in month.split("|")}


_FULL_NAMES = {word: number for year in _MONTHS.values() for word, number in _numbered(year).items()}
_SHORT_NAMES = _numbered(_SHORT_MONTHS)
_WEEKDAY_KEYS = frozenset(map(_key, _WEEKDAYS.split()))


def in_ascii_digits(text: str) -> str:
    """The text with ASCII digits and punctuation, and Gregorian years. Each character keeps its offset."""
    return text if text.isascii() else _converted(text)


@lru_cache(maxsize=16)  # a line is asked about at each of its words
def _converted(text: str) -> str:
    text = _BUDDHIST_YEAR.sub(lambda year: str(int(year[0]) - _BUDDHIST_ERA), _FOREIGN_YEAR.sub("0000", text))
    return _OTHER_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0])), text).translate(_STAND_INS)
