"""Different texts are all kept, however much their names and their boilerplate agree."""

import pytest

from corpora.models import Text
from tests.corpora.intake.test_adding_again import API, json_lines, prose, remove, sentences, trees
from tests.support.corpus import add_files, conllu, make_corpus
from tests.support.tiny_model import tiny_model

pytestmark = pytest.mark.usefixtures("unprepared")

THANKS = "Thanks/NOUN/0/root"


def documents(*texts):
    return "".join(trees(numbers, text=name) for name, numbers in texts)


def signed(*numbers):
    return documents(*((f"{at}", [*range(n, n + 4), *range(900, 940)]) for at, n in enumerate(numbers, 1)))


def test_only_a_later_self_replaces_a_text(client, owner):
    # What comes first, what comes then, and how many sentences they make.
    cases = {
        "menus": ({"index": trees(range(20))}, {"index": trees([*range(14), *range(20, 26)])}, 40),
        "a moving window": ({"log": trees(range(100, 200))}, {"log": trees(range(120, 220))}, 200),
        "a signature": ({"mon": signed(300, 310)}, {"tue": signed(320, 330)}, 4 * 44),
        "short records": (
            {"a": conllu(THANKS, text="7") + conllu(THANKS, THANKS, text="8")},
            {"b": conllu(THANKS, THANKS, text="7") + conllu(THANKS, text="8")},
            6,
        ),
        "cut short": ({"cut": trees(range(400, 440))}, {"cut": trees(range(400, 410))}, 40),
        "trimmed": ({"trim": trees(range(500, 540))}, {"trim": trees(range(500, 530))}, 30),
        "renumbered": (
            {"dump": documents(("n1", [601]), ("n2", [602]))},
            {"dump": documents(("n1", [600]), ("n2", [601]), ("n3", [602]))},
            3,
        ),
        "a rewritten passage": (
            {"essay": trees(range(700, 780))},
            {"essay": trees([*range(700, 740), *range(790, 794), *range(744, 780)])},
            80,
        ),
    }

    def files(turn):
        return {f"{name}.conllu": text for case in cases.values() for name, text in case[turn].items()}

    def count(first, then):
        found = (client.get(f"{API}/texts", {"q": f"file={name}.conllu"}).json() for name in first | then)
        return sum(text["sentences"] for each in found for text in each["texts"])

    corpus = make_corpus(files(0), "news", owner=owner)
    for _ in range(2):
        add_files(corpus, files(1))
        assert {key: count(*case[:2]) for key, case in cases.items()} == {k: c[2] for k, c in cases.items()}

    # Nor does a removed text keep a stranger out.
    assert remove(client, file="index.conllu") == 2
    before = sentences(client)
    add_files(corpus, {"index.conllu": trees([*range(14), *range(30, 36)])})
    assert sentences(client) == before + 20


@pytest.mark.slow
def test_daily_files_of_one_name_may_share_a_short_record(owner):
    def day(number):
        texts = ["Thank you.", prose(number), prose(-number - 9)]
        return {"export.jsonl": json_lines({"text": text, "day": number} for text in texts)}

    add_files(make_corpus(day(1), "news", owner=owner, model=tiny_model()), day(2))
    assert sorted(text.metadata["day"] for text in Text.objects.all()) == list("111222")
