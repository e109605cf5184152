import lzma
import os
from pathlib import Path

import pytest

from corpora.readers import conllu as conllu_reader
from corpora.store.decode import decode
from tests.corpora.readers.files import CONLLU, columns, read_file, tabbed

LEMMAS = [["heavy", "rain", "fall", "."], ["café", "close", "."]]
TAGS = [["ADJ", "NOUN", "VERB", "PUNCT"], ["NOUN", "VERB", "PUNCT"]]
HEADS = [[2, 3, 0, 3], [2, 0, 2]]


@pytest.mark.parametrize("text", [CONLLU, CONLLU.replace("\n\n", "\n")], ids=["blank lines", "none"])
def test_conllu_comes_unchanged_in_whole_sentences_with_its_line_numbers(text, monkeypatch):
    monkeypatch.setattr(conllu_reader, "BLOCK_BYTES", 1000)
    result = read_file("a.conllu", text * 4000)
    assert result.conllu == text * 4000 and len(result.blocks) > 3
    line = 1
    for block in result.blocks:
        assert block.first_line == line and block.data.startswith((b"# newdoc", "1\tCafés".encode()))
        line += block.data.count(b"\n")


@pytest.mark.parametrize(
    ("name", "data", "keep_tags", "needs_parsing"),
    [
        ("a.conllu", CONLLU, False, False),
        ("a.conllu", columns(0, 1, 2, 3, 4, 5, 5, 5, 5, 5), False, False),
        ("a.conllu", columns(0, 1, 5, 5, 5, 5, 5, 5, 5, 5), True, True),
        ("a.vert", columns(1, 4, 2), False, True),
        ("a.vert", columns(1, 4, 2), True, False),
        ("a.vert", columns(1), True, True),
        ("a.vert", columns(1, 4, 2, 6, 7), False, False),
    ],
)
def test_which_tokens_go_to_the_parser(name, data, keep_tags, needs_parsing):
    assert [block.needs_parsing for block in read_file(name, data, keep_tags=keep_tags).blocks] == [
        needs_parsing
    ]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.conllu", columns(*range(10), separator="  ")),
        ("a.conllu", columns(*range(8))),
        ("a.conllu", columns(*range(10), 5)),
        ("a.conll", columns(0, 1, 2, 4, 4, 5, 6, 7, 5, 5)),
        ("2009.conll", columns(0, 1, 2, 2, 4, 4, 5, 5, 6, 6, 7, 7, 5, 5)),
        ("corenlp.conll", columns(0, 1, 2, 4, 5, 6, 7)),
        ("a.conllup", "# global.columns = FORM MY:TAG DEPREL HEAD LEMMA XPOS\n" + columns(1, 9, 7, 6, 2, 4)),
        (
            "a.vrt",
            "<!-- #vrt positional-attributes: word ref lemma/ pos dephead deprel -->\n"
            + columns(1, 0, 2, 4, 6, 7),
        ),
        ("numbered.vert", columns(0, 1, 4, 2, 6, 7)),
    ],
)
def test_trees_in_other_columns(name, data):
    result = read_file(name, data)
    assert [result.column(name) for name in ("lemma", "upos", "head")] == [LEMMAS, TAGS, HEADS]
    assert result.column("deprel")[0] == ["amod", "nsubj", "root", "punct"] and not result.problems


def test_faults_in_conll_keep_their_line_numbers():
    good = columns(*range(8))
    result = read_file("a.conll", good + good.replace("\tamod", "").replace("VBD\t_\t0", "VBD\t_\t9"))
    annotation, problems = decode(result.blocks[0].data, "a.conll", result.blocks[0].first_line)
    assert [problem.line for problem in result.problems + problems] == [10, 16]
    assert "found 7 columns, expected 8" in result.problems[0].message
    assert annotation.sentence_lengths.tolist() == [4, 3]


@pytest.mark.parametrize("name", ["a.conll", "a.conllu"])
def test_trees_with_unknown_tags_are_parsed_anew_and_the_user_is_told(name):
    result = read_file(name, tabbed("1 Het het Lid Lid _ 2 det _ _\n2 regent regenen Ww Ww _ 0 ROOT _ _"))
    assert result.blocks[0].needs_parsing and "does not know" in result.problems[0].message


@pytest.mark.parametrize("order", [(1, 4, 2), (1, 2, 4), (1, 2, 3, 4), (1, 1, 4, 2)])
def test_vertical_columns_are_found_in_any_order(order):
    result = read_file("a.vrt", columns(*order))
    assert (result.column("lemma"), result.column("upos")) == (LEMMAS, TAGS)


def test_vertical_columns_can_be_named():
    result = read_file("a.vrt", "a\tb\tNN\n", columns=["lemma", "word", "tag"])
    assert result.conllu == "1\tb\ta\tNOUN\tNN\t_\t_\t_\t_\t_\n\n"


def test_sketch_engine_vertical():
    data = tabbed("""
        <doc id="d1" title="The &#34;big&#34; one > all" year=1999>
        <p>
        <s>
        Rain NN rain-n
        fell VVD fall-v
        <g/>
        . SENT .-x
        AT&amp;T NP AT&amp;T-n
        </s>
        </p>
        </doc>
        <doc genre='news'>
        <s>
        &lt; SYM &lt;-x
    """)
    result = read_file("a.vert", data + "<\tSYM\t<-x\n<b>\tSYM\t<b>-x\n#\t#\t#-x\n")
    assert result.column("lemma") == [["rain", "fall", ".", "AT&T"], ["<", "<", "<b>", "#"]]
    assert result.column("misc")[0][:2] == [None, {"SpaceAfter": "No"}]
    assert [dict(sentence.metadata) for sentence in result.sentences] == [
        {"newdoc id": "d1", "meta::title": 'The "big" one > all', "meta::year": "1999"},
        {"newdoc id": "a.vert#12", "meta::genre": "news"},
    ]


def test_treetagger_output_is_cut_at_its_stops():
    data = tabbed("It PP it\nmizzled VVD <unknown>\n! SENT !\n” '' ”\n12 CD @card@\nfell VVD fall")
    result = read_file("a.txt", data)
    assert result.column("lemma") == [["it", "_", "!", "”"], ["_", "fall"]]
    assert result.column("upos")[0][:2] == ["PRON", "VERB"]


def test_vertical_without_stops_is_cut_with_every_word_kept():
    assert list(map(len, read_file("a.vert", "rain\n" * 1200).sentences)) == [500, 500, 200]


@pytest.mark.parametrize(("head", "cause"), [("9", "no word"), ("1", "circle")])
def test_vertical_sentence_with_a_wrong_head_is_reported_by_line(head, cause):
    data = columns(1, 4, 2, 6, 7).replace("rain\t3", f"rain\t{head}")
    result = read_file("a.vert", data)
    assert result.column("lemma") == LEMMAS[1:]
    assert [(problem.line in (1, 2), cause in problem.message) for problem in result.problems] == [
        (True, True)
    ]


def test_bnc():
    result = read_file(
        "A00.xml",
        """<bncDoc xml:id="A00"><teiHeader><title>Floods</title></teiHeader><wtext type="NEWS"><p><s n="1">
        <mw c5="AV0"><w c5="PRF" hw="of" pos="PREP">Of </w><w c5="NN1" hw="course">course </w></mw>
        <hi><w c5="NN2-VVZ" hw="cloud" pos="SUBST">clouds </w></hi><w c5="VDB" hw="do">do</w><w c5="XX0"
        hw="not">n't</w><c c5="PUN">.</c></s></p></wtext></bncDoc>""",
        keep_tags=True,
    )
    assert result.column("lemma") == [["of", "course", "cloud", "do", "not", "_"]]
    assert result.column("upos") == [["ADP", "NOUN", "NOUN", "VERB", "PART", "PUNCT"]]
    assert [bool(misc) for misc in result.column("misc")[0]] == [False, False, False, True, True, False]
    assert result.sentences[0].metadata == {"newdoc id": "A00", "meta::title": "Floods", "meta::type": "NEWS"}


def test_tei_with_trees_and_contractions():
    result = read_file(
        "a.xml",
        """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><s xml:id="s">
        <w xml:id="a" lemma="fin" msd="UPosTag=NOUN|Number=Sing">Fin</w>
        <w>du<w xml:id="b" norm="de" lemma="de" msd="UPosTag=ADP"/><w xml:id="c" norm="le" pos="DET"/></w>
        <w xml:id="d" lemma="jour" msd="UPosTag=NOUN" join="right">jour</w>
        <pc xml:id="e">.</pc>
        <linkGrp type="UD-SYN"><link ana="ud-syn:root" target="#s #a"/>
        <link ana="ud-syn:case" target="#d #b"/>
        <link ana="ud-syn:det" target="#d #c"/><link ana="ud-syn:nmod_poss" target="#a #d"/>
        <link ana="ud-syn:punct" target="#a #e"/></linkGrp></s></text></TEI>""",
    )
    assert not result.blocks[0].needs_parsing
    assert result.conllu == tabbed("""
        # newdoc id = a.xml
        1 Fin fin NOUN _ Number=Sing 0 root _ _
        2-3 du _ _ _ _ _ _ _ _
        2 de de ADP _ _ 4 case _ _
        3 le _ DET DET _ 4 det _ _
        4 jour jour NOUN _ _ 1 nmod:poss _ SpaceAfter=No
        5 . _ PUNCT _ _ 1 punct _ _
    """) + "\n"  # fmt: skip


@pytest.mark.skipif("COLLEX_TEST_DATA" not in os.environ, reason="COLLEX_TEST_DATA is not set")
def test_a_treebank_as_vertical_text_gives_the_same_words_and_trees():
    text = lzma.decompress(
        (Path(os.environ["COLLEX_TEST_DATA"]) / "data/de-gsd.conllu.xz").read_bytes()
    ).decode()
    rows = [row for line in text.split("\n") if (row := line.split("\t"))[0].isdecimal() or not line]
    vertical = "\n".join("\t".join(row[n] for n in (1, 4, 2, 3, 6, 7) if row[0]) for row in rows)
    read = [line.split("\t") for line in read_file("de.vrt", vertical).conllu.split("\n")]
    assert [row[:4] + row[6:8] for row in read if row[0]] == [row[:4] + row[6:8] for row in rows if row[0]]


@pytest.mark.parametrize("numbers", [(1,), (1, 4, 2), (0, 1, 2, 3, 7, 6)])
def test_spaces_at_the_ends_of_lines_make_no_difference(numbers):
    text = "<doc>\n" + columns(*numbers).replace("\n\n", "\n")
    clean, spaced = (read_file("a.vert", text.replace("\n", end)) for end in ("\n", "  \n"))
    assert len(clean.sentences) == 2 and spaced.conllu == clean.conllu


def test_a_stray_tab_does_not_undo_columns_that_spaces_divide():
    text = "<doc>\n" + columns(1, 4, 2, separator=" ").replace("\n", "\t\n", 1)
    assert read_file("a.vert", text).column("lemma") == LEMMAS
