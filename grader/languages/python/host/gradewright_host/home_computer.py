"""What beginners' programs take from their own computer, and a grading machine lacks: regional settings, and sound."""

from __future__ import annotations

import sys

from .patching import Patches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_UNITED_STATES = ("", "us", "usa", "en", "en_us", "english", "english_us", "english_united states", "american")
_CONVENTIONS = {
    "currency_symbol": "$",
    "int_curr_symbol": "USD ",
    "negative_sign": "-",
    "mon_decimal_point": ".",
    **dict.fromkeys(("thousands_sep", "mon_thousands_sep"), ","),
    **{name: [3, 3, 0] for name in ("grouping", "mon_grouping")},
    **dict.fromkeys(("frac_digits", "int_frac_digits"), 2),
    **dict.fromkeys(("p_cs_precedes", "n_cs_precedes", "p_sign_posn", "n_sign_posn"), 1),
    **dict.fromkeys(("p_sep_by_space", "n_sep_by_space"), 0),
}
_SOUNDS = "MB_OK MB_ICONASTERISK MB_ICONEXCLAMATION MB_ICONHAND MB_ICONQUESTION SND_ALIAS SND_ASYNC SND_FILENAME "
_SOUNDS += "SND_LOOP SND_MEMORY SND_NODEFAULT SND_NOSTOP SND_NOWAIT SND_PURGE"


def install() -> None:
    Patches({"locale": _offer_united_states}).install()
    winsound = sys.modules["winsound"] = type(sys)("winsound")
    vars(winsound).update(dict.fromkeys(_SOUNDS.split(), 0))
    vars(winsound).update(dict.fromkeys(("Beep", "MessageBeep", "PlaySound"), lambda *_, **__: None))


def _offer_united_states(locale: Any) -> None:
    """Make that region the computer's own, as it is for Java, by its names on every system."""
    set_locale = locale._setlocale

    def set_region(category: int, name: str | None = None) -> Any:
        is_ours = name is not None and name.lower().replace("-", "_").partition(".")[0] in _UNITED_STATES
        answer = set_locale(category, "" if is_ours else name)
        if name is not None and category in (locale.LC_ALL, locale.LC_MONETARY, locale.LC_NUMERIC):
            locale._override_localeconv = _CONVENTIONS if is_ours else {}
        return answer

    locale._setlocale = set_region
