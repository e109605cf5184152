import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.base.errors import UserError
from corpora.readers.source import CHUNK_BYTES
from tests.corpora.readers.files import read_file

FIRST = (
    "The committee reached a decision after several hours of heated debate. Its members, who had "
    "travelled from Lyon and Geneva, agreed that the old bridge would have to be closed for repairs."
)
SECOND = "Heavy rain delayed the work, and the ferry carried twice its usual load for the rest of the year."


def paragraphs(text, **options):
    return read_file("a.txt", text, **options).paragraphs


@pytest.mark.parametrize("width", [30, 50, 72, 80])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_wrapped_lines_are_joined_and_headings_stand_alone(width, gap):
    text = f"The Bridge{gap}{textwrap.fill(FIRST, width)}\n\nDelays{gap}{textwrap.fill(SECOND, width)}\n"
    assert paragraphs(text) == ["The Bridge", FIRST, "Delays", SECOND]


@pytest.mark.parametrize(
    "lines",
    [
        ["A Heading Without a Stop That Is Long", "It rained.", "Nobody came", "We left."],
        [FIRST, "Delays", SECOND],
        ["apples", "pears", "plums"],
        ["well i dunno", "yeah", "so we went down to the station and waited for ages", "mm", "ok", "right"],
    ],
)
def test_lines_that_stand_alone_are_not_joined(lines):
    assert paragraphs("\n".join(lines)) == lines


def test_one_file_may_mix_styles():
    single = [f"Sentence number {number} stands alone." for number in range(30)]
    assert paragraphs("\n".join([*single, "", textwrap.fill(FIRST, 60)])) == [*single, FIRST]


def test_style_can_be_chosen():
    assert paragraphs("It was a dark and\nstormy night.", paragraphs="lines") == [
        "It was a dark and",
        "stormy night.",
    ]
    assert paragraphs("We went to see\nMary in Rome.", paragraphs="wrapped") == [
        "We went to see Mary in Rome."
    ]


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("made a deci-\nsion", "made a decision"),
        ("made a deci\xad\nsion", "made a decision"),
        ("met a well-\nknown man", "met a well-known man"),
        ("met an Anglo-\nSaxon", "met an Anglo-Saxon"),
        ("saw pre-\nand post-war art", "saw pre- and post-war art"),
        ("co-operate and co-\noperate", "co-operate and co-operate"),
        ("lived in 1914-\n1918", "lived in 1914-1918"),
    ],
)
def test_hyphen_at_a_line_end(broken, whole):
    assert paragraphs(f"They {broken}.", paragraphs="wrapped") == [f"They {whole}."]


@pytest.mark.parametrize(
    ("language", "text", "whole"),
    [
        ("en", "a rain-|soaked coat", "a rain-soaked coat"),
        ("en", "some-|thing in-|to the col-|or", "something into the color"),
        ("en", "short- |or long-|term, small-|to mid-size", "short- or long-term, small- to mid-size"),
        ("en", "an e-|mail, face-|to-face", "an e-mail, face-to-face"),
        ("fr", "dit-|elle à la com-|mission", "dit-elle à la commission"),
        ("de", "Fähr-|und Hafen-|arbeiter, EU-|weit", "Fähr- und Hafenarbeiter, EU-weit"),
        ("fi", "sade-|ja myrsky-|varoitus", "sade- ja myrskyvaroitus"),
        ("ru", "из-|за силь-|ного дождя", "из-за сильного дождя"),
        ("la", "im-|perium", "imperium"),
    ],
)
def test_language_decides_on_a_word_that_occurs_once(language, text, whole):
    assert paragraphs(text.replace("|", "\n"), language=language, paragraphs="wrapped") == [whole]


def test_text_that_breaks_no_words_keeps_its_hyphens():
    text = "A by-law and a tip-off led to a by-\nlaw and a tip-\noff by a law-\nabiding man."
    assert paragraphs(text, paragraphs="wrapped") == [text.replace("\n", "")]


def test_heading_after_a_full_line_stands_alone():
    text = "It rained so hard that all\nof us stayed home all day.\nDelays\nThe ferry did not leave."
    assert paragraphs(text)[1:] == ["Delays", "The ferry did not leave."]


def test_wrapped_chinese_gains_no_spaces():
    assert paragraphs("今天下了很大的雨，所以我\n们没有出门。") == ["今天下了很大的雨，所以我们没有出门。"]


@pytest.mark.parametrize(
    "text",
    [
        "word " * 8000,
        "12.5\t| 7 | x\t" * 3000,
        (FIRST + " ") * 32_000,
        (textwrap.fill(FIRST) + "\n") * 12_000,
    ],
    ids=["no punctuation", "flattened table", "six million characters", "no blank line"],
)
def test_long_text_is_cut_with_every_word_kept(text):
    pieces = paragraphs(text)
    assert max(map(len, pieces)) <= 5000
    assert " ".join(pieces).split() == text.split()
    assert FIRST not in text or all(piece.endswith(".") for piece in pieces)


def test_long_run_without_a_space_is_cut_with_every_symbol_kept():
    assert [len(piece) for piece in paragraphs("§%" * 6500)] == [4999, 4999, 3002]


def test_control_and_invisible_characters_leave_no_look_alikes():
    assert paragraphs("The\xa0de\u200bci\xadsion\0 is \ufeff\ufb01nal\x07.") == ["The decision is final."]


@pytest.mark.parametrize(
    ("language", "encoding", "text"),
    [
        ("es", "cp1252", "El niño"),
        ("en", "cp1252", "“It’s a café” – naïve…"),
        ("pl", "cp1250", "Zażółć gęślą jaźń, bo świeci słońce i śpiewają ptaki."),
        ("ru", "cp1251", "Вчера весь день шёл сильный дождь, и мы остались дома."),
        ("ru", "koi8_r", "Вчера весь день шёл сильный дождь, и мы остались дома."),
        ("ru", "cp866", "Вчера весь день шёл сильный дождь, и мы остались дома."),
        ("ru", "utf_16_le", "Вчера весь день шёл сильный дождь, и мы остались дома."),
        ("ru", "utf_16", "Дождь"),
        ("cs", "cp1250", "Včera celý den pršelo, takže jsme zůstali doma."),
        ("cs", "iso8859_2", "Včera celý den pršelo, takže jsme zůstali doma."),
        ("el", "iso8859_7", "Άρχισε να βρέχει και μείναμε όλη μέρα στο σπίτι."),
        ("vi", "cp1258", "Hôm nay mưa to."),
        ("th", "cp874", "เมื่อวานฝนตกทั้งวัน"),
        ("ko", "cp949", "어제는 하루 종일 비가 왔다."),
        ("tr", "cp1254", "Yağmur yağıyor."),
        ("ja", "cp932", "昨日は一日中、強い雨が降りました。"),
        ("ja", "euc_jp", "昨日は一日中、強い雨が降りました。"),
        ("zh-hant", "big5", "今天下了很大的雨，所以我們沒有出門。"),
        ("zh-hans", "gb18030", "今天下了很大的雨，所以我们没有出门。"),
    ],
)
def test_language_decides_among_code_pages(language, encoding, text):
    assert paragraphs(text.encode(encoding), language=language) == [text]


def test_first_accent_may_come_late():
    assert paragraphs(b"It rained.\n" * 60_000 + "Un café.".encode("cp1252"))[-1] == "Un café."


def test_encoding_can_be_chosen():
    assert paragraphs("Шёл дождь.".encode("koi8_r"), language="ru", encoding="koi8-r") == ["Шёл дождь."]


@pytest.mark.parametrize(
    ("language", "text"), [("ru", "Шёл дождь."), ("de", "Es goß."), ("en", "It’s wet."), ("ja", "雨が降る。")]
)
@pytest.mark.parametrize("lines", [0, 60_000])
def test_stray_byte_in_utf8_is_named_by_line_and_garbles_nothing(language, text, lines):
    data = b"It rained.\n" * lines + text.encode() + b"\nRain \x96 again.\n"
    with pytest.raises(UserError, match=rf"a.txt, line {lines + 2}: .*(UTF|utf)-8"):
        paragraphs(data, language=language)


def test_encoding_that_changes_far_into_a_file_is_named_by_line():
    data = "Café crème.\n".encode() * 50_000 + b"Caf\xe9 noir.\n"
    with pytest.raises(UserError, match=r"a.txt, line 50001: .*not valid utf-8.*Choose"):
        paragraphs(data)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
@pytest.mark.parametrize("start", ["", "a", "ab"])
def test_long_file_may_be_sampled_in_the_middle_of_a_character(encoding, start):
    text = start + ("雨" * 2000 + "\n") * 140
    assert "".join(paragraphs(text.encode(encoding), language="zh")) == text.replace("\n", "")


@pytest.mark.parametrize("shift", range(5))
def test_characters_and_line_ends_may_straddle_chunks(shift):
    text = "é" + "a" * (CHUNK_BYTES - 2 - shift) + "é\r\nand\r\nso on."
    assert paragraphs(text, paragraphs="wrapped")[-1].endswith("aé and so on.")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("abcÉé.!? \n\t", max_size=200), st.integers(1, 200), st.sampled_from(["", "lines", "wrapped"]))
def test_no_word_is_lost_or_changed(text, times, style):
    text = (text + " ") * times
    assert " ".join(paragraphs(text, format="text", paragraphs=style)).split() == text.split()


def test_leipzig_sentences_are_texts_without_their_numbers():
    result = read_file(
        "news-sentences.txt", "".join(f"{n}\tIt rained {n} times.\n" for n in range(9)) + "oops\n"
    )
    assert [(text.name, text.paragraphs) for text in result.texts[7:8]] == [
        ("news-sentences.txt#7", ["It rained 7 times."])
    ]
    assert [problem.line for problem in result.problems] == [10]
