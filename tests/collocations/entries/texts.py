from tests.support.corpus import conllu


def sentence(subject, verb, adjective, noun, ending=""):
    return (
        f"The:the/DET/2/det {subject}/NOUN/3/nsubj {verb}/VERB/0/root/VerbForm=Fin a/DET/6/det "
        f"{adjective}/ADJ/6/amod {noun}/NOUN/3/obj {ending} ./PUNCT/3/punct"
    )


LONG = "after/ADP/10/case a/DET/10/det long/ADJ/10/amod debate/NOUN/3/obl"
TEXTS = conllu(
    sentence("court", "made:make", "hard", "decision"),
    sentence("court", "made:make", "final", "decision", LONG),
    sentence("board", "reached:reach", "final", "decision"),
    text="minutes",
) + conllu(
    sentence("team", "made:make", "final", "decision"),
    sentence("team", "took:take", "quick", "decision"),
    sentence("team", "collected:collect", "raw", "data"),
    sentence("board", "collected:collect", "single", "datum"),
    sentence("board", "gave:give", "quick", "answer"),
    "They/PRON/2/nsubj answer/VERB/0/root letters:letter/NOUN/2/obj ./PUNCT/2/punct",
    text="report",
)


def row(collocate, kind="v-n", word="decision"):
    tag = {"v-n": "VERB", "adj-n": "ADJ"}[kind]
    return {"word": word, "pos": "NOUN", "type": kind, "collocate": collocate, "collocate_pos": tag}


MAKE, REACH, TAKE = map(row, ("make", "reach", "take"))
FINAL, HARD = row("final", "adj-n"), row("hard", "adj-n")
