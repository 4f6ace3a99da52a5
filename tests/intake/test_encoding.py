import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.intake.encoding import decode, unix_lines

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
        ("cp932", "", "表"),
        ("cp932", "ソース", "I’m"),
        ("cp950", "產生一個數字，猜對就成功", "成功"),
        ("cp949", "사용자가 입력한 숫자를 확인한다", "Too High!"),
        ("euc_jp", "これはゲームの数字です", "Too High!"),
        ("utf-8-sig", "猜", "I’m"),
        ("utf-16", "猜", "I’m"),
        ("utf-16-le", "猜", "I’m"),
        ("utf-16-be", "猜", "I’m"),
        ("utf-32", "猜", "I’m"),
    ],
)
def test_source_comes_back_as_it_was_typed(codec, comment, literal):
    text = PROGRAM % (comment, literal)
    assert decode(text.encode(codec)).text == text


def test_a_stray_byte_in_utf8_does_not_spoil_the_rest():
    assert decode("// 随机数 é\n".encode() + b'"I\x92m"').text == '// 随机数 é\n"I’m"'


def test_a_coding_comment_is_believed_only_where_it_fits():
    assert decode("# coding: koi8-r\n# да".encode("koi8-r")).text.endswith("да")
    assert decode(b"# coding: utf-8\n'I\x92m'").text.endswith("'I’m'")
    assert decode(b"# coding: latin-1\n'I\x92m'").text.endswith("'I’m'")
    assert decode(b"# coding: hex\n'I\x92m'").text.endswith("'I’m'")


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
    assert decode(text.encode("cp1252")).text == text
