"""The months, as an LMS writes them for a user of one of the common European languages."""

import unicodedata

_YEARS = (
    "january february march april may june july august september october november december",
    "januar februar marz april mai juni juli august september oktober november dezember",
    "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "januari februari marts april maj juni juli augusti september oktober november desember",
)


def month_number(word: str) -> int | None:
    """For a name, or for its first three letters or more where only one month starts so."""
    plain = "".join(letter for letter in unicodedata.normalize("NFD", word.lower()) if letter.isalpha())
    fitting = {number for year in _YEARS for number, name in enumerate(year.split(), 1) if name.startswith(plain)}
    return fitting.pop() if len(plain) >= 3 and len(fitting) == 1 else None
