"""The ways in which two spellings can be one name. No letter is ever dropped."""

import re
import unicodedata

_WORD = re.compile(r"[^\x00-/:-@\[-`{-\x7f\s‘’‐-―·・，]+")
# Letters that hold no accent to take off, and how systems without them spell them.
_PLAIN = str.maketrans({"ø": "o", "đ": "d", "ð": "d", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def words(text: str) -> list[str]:
    # casefold() would make Weiß and Weiss one name, and lower() leaves a dot on the i of İ.
    return _WORD.findall(unicodedata.normalize("NFC", text.replace("İ", "i").lower()).replace("ς", "σ"))


def in_order(name: str) -> list[str]:
    """The words of "Ada Quill", also for "Quill, Ada"."""
    last, _, first = name.partition(",")
    return [*words(first), *words(last)]


def exact_key(name: str) -> str:
    """Equal for one name in any case and punctuation, with every letter and word where it is."""
    return " ".join(in_order(name))


def rotations(name: str) -> list[str]:
    """Without spaces, starting at each word in turn: adaquill, quillada."""
    parts = in_order(name)
    return ["".join(parts[start:] + parts[:start]) for start in range(len(parts))]


def unaccented(spelling: str) -> set[str]:
    """Müller as Muller and as Mueller. Only Latin accents are optional: in other scripts a mark makes another name."""

    def bare(text: str) -> str:
        marks_off = re.sub("(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", text))
        return unicodedata.normalize("NFC", marks_off).translate(_PLAIN).replace("ß", "ss")

    return {spelling} if spelling.isascii() else {bare(spelling), bare(spelling.translate(_SPELT_OUT))}


def loose_keys(name: str) -> set[str]:
    """Shared by all names that could be taken for each other."""
    return {plain for rotation in rotations(name) for plain in unaccented(rotation)}


def same_name(one: str, other: str) -> bool:
    """In any word order, and with the accents left off one of them. With two different accents, they are two names."""
    return not loose_keys(one).isdisjoint(rotations(other)) or any(
        not keys.isdisjoint(rotations(one)) for keys in (loose_keys(other), set(rotations(other)))
    )


def have_a_word_in_common(one: str, other: str) -> bool:
    """Also where one of them is run together, as Canvas writes names."""
    return not loose_keys(one).isdisjoint(loose_keys(other)) or any(
        plain in whole
        for parts, wholes in ((words(one), loose_keys(other)), (words(other), loose_keys(one)))
        for word in parts
        for plain in unaccented(word)
        for whole in wholes
        if len(word) > 2 or not word.isascii()
    )
