import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.intake.files.encoding import codec_named, decode, unix_lines

PROGRAM = 'class Game {\n    // %s\n    String prompt = "%s";\n}\n'


@pytest.mark.parametrize(
    ("codec", "comment", "literal"),
    [
        ("cp1252", "", "I’m thinking of a number"),
        ("cp1252", "main()’s “job” – don’t", "I’m"),
        ("cp1252", "José Müller, Größe, déjà vu", "I’m"),
        ("cp1252", "ação, não, opções", "It’s"),
        ("cp1252", "© 2026 Åse", "I’m\\n"),
        ("cp1254", "Kullanıcının girdiği sayı doğru mu? ŞİĞ", "I’m"),
        ("cp1254", "küçük", "I’m"),
        ("cp1250", "Sprawdź, czy liczba była za mała", "I’m"),
        ("cp1251", "Проверяем, угадал ли игрок число", "I’m"),
        ("cp1253", "Ο παίκτης μαντεύει τον αριθμό και ελέγχουμε την απάντηση", "I’m"),
        ("gbk", "生成一个随机数，然后判断", "Too High!"),
        ("gbk", "猜", "Too High!"),
        ("gbk", "随机数", "I’m"),
        ("gbk", "读取用户输入的数字", "乗"),
        ("cp932", "数字を表示する機能", "予想"),
        ("cp932", "ソース", "I’m"),
        ("cp950", "產生一個數字，猜對就成功", "成功"),
        ("cp949", "사용자가 입력한 숫자를 확인한다", "Too High!"),
        ("euc_jp", "これはゲームの数字です", "Too High!"),
        ("utf-8-sig", "猜", "I’m"),
        ("utf-16", "猜", "I’m"),
    ],
)
def test_code_survives_a_comment_in_any_encoding(codec, comment, literal):
    text = PROGRAM % (comment, literal)
    assert decode(text.encode(codec)).text.split("\n")[2:] == text.split("\n")[2:]
    assert decode(text.encode(codec), codec).text == text


@pytest.mark.parametrize(
    ("codec", "words"),
    [
        ("gbk", ["太大了", "太小了", "你猜对了"]),
        ("cp1251", ["Много", "Мало"]),
        ("cp1250", ["Za duża liczba", "Zgadłeś"]),
        ("cp949", ["너무 큽니다", "정답입니다"]),
        ("cp1252", ["¿Cuál?", "año"]),
    ],
)
def test_a_few_words_in_a_long_program_are_read_rightly(codec, words):
    text = "".join(f"def step_{n}(total):\n    return total + {n}  # the next step\n" for n in range(60))
    text += "".join(f'print("{word}")\n' for word in words)
    assert decode(text.encode(codec)).text == text


@pytest.mark.parametrize(
    ("codec", "name"),
    [("cp1252", "Ana Peña"), ("cp1252", "Jörg Müller"), ("cp1250", "Łucja Wałęska"), ("cp1251", "Иван Петров")],
)
@pytest.mark.parametrize("others", [0, 40])
def test_one_name_on_a_roster_is_read_rightly(codec, name, others):
    text = f"id,name\ns0,{name}\n" + "".join(f"s{n + 1},Ada Quill\n" for n in range(others))
    assert decode(text.encode(codec)).text == text


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_settles_the_encoding(codec):
    decoded = decode("\ufeffPeña".encode(codec), "cp1250")
    assert (decoded.text, decoded.guessed) == ("Peña", False)
    assert decoded.text.encode(decoded.codec).startswith((b"\xef\xbb\xbf", b"\xff\xfe"))


def test_a_named_encoding_overrules_a_guess_and_never_unicode():
    guess, named = (decode("komentáře".encode("cp1250"), name) for name in (None, codec_named("Windows-1250")))
    assert "which is a guess" in guess.note("a.csv")
    assert (named.text, named.note("a.csv")) == ("komentáře", "Read a.csv as Windows-1250.")
    assert {decode("komentáře".encode(codec), "cp1250").text for codec in ("utf-8", "utf-16")} == {"komentáře"}


@pytest.mark.parametrize("name", ["klingon", "hex", "a\0"])
def test_what_is_no_encoding_is_refused(name):
    with pytest.raises(UsageError, match="such as windows-1250"):
        codec_named(name)


def test_every_line_end_becomes_a_newline():
    assert unix_lines("a\r\nb\rc\nd\r\r\ne\r\rf") == "a\nb\nc\nd\ne\n\nf"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.binary(max_size=60))
def test_any_bytes_give_text_that_can_be_stored(data):
    text = decode(data).text
    assert text.encode().decode() == text


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(["José", "número", "für", "Größe", "été", "“x”", "–", "…", "ñ", "à", "1°"]), max_size=5)
)
def test_a_pasted_apostrophe_survives_any_western_comment(words):
    text = PROGRAM % (" ".join(words), "I’m thinking")
    assert '"I’m thinking"' in decode(text.encode("cp1252")).text
