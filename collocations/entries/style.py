"""A corpus's house style: the headings of its entries, their order, the punctuation and the labels."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal

from django.db import transaction
from pydantic import AfterValidator, BaseModel, Field

from collocations.entries.dictionary import stored_entries
from collocations.entries.keys import Key
from collocations.entries.labels import Labels, labels_of
from collocations.entries.models import HouseStyle
from collocations.entries.patterns import is_pattern
from collocations.entries.translations import LANGUAGE_TAG
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.base.tags import tag_name
from corpora.library.revisions import Parts, check_revision, take_turn
from corpora.models import Corpus

MOST_LABELS, MOST_HEADINGS = 200, 300
# The kinds that are no column of a sketch.
OWN_KINDS = {"pattern": "patterns", "longer": "longer collocations", "other": "other collocations"}
# DMLex has only labels for these.
_RESERVED = ("collocation", "drafted", "unchecked")

Short = Annotated[str, Field(max_length=100), AfterValidator(clean)]
Form = Literal["collocate", "tilde", "full"]


class Heading(BaseModel):
    """Kinds with the same heading are printed as one paragraph."""

    kind: Short = Field(
        description="A type and the headword's role, as `v-n:base`, or pattern, longer, other."
    )
    text: Short = Field("", description="~ is the headword, and {} the preposition. Empty: as in the sketch.")
    form: Form = Field("tilde", description="take; take an ~ in sth; or take an interest in sth.")


def _headings(*rows: tuple[str, Form, str]) -> list[Heading]:
    return [Heading(kind=kind, text=text, form=form) for text, form, kinds in rows for kind in kinds.split()]


_HEADINGS = _headings(
    ("ADJ.", "collocate", "adj-n:base"),
    ("ADV.", "collocate", "v-adv:base adv-adj:base adv-adv:base n-adv:base"),
    ("VERB + ~", "collocate", "v-n:base v-lvc:base v-adj:base"),
    ("VERB + ~", "tilde", "v-iobj:base v-prep-n:base v-bare-n:base v-v:collocate v-chain:base"),
    ("~ + VERB", "collocate", "n-v:base"),
    ("~ + VERB", "tilde", "v-v:base v-adv:collocate adj-inf:base n-clause:base v-chain:collocate"),
    ("~ + NOUN", "tilde", "v-n:collocate v-lvc:collocate v-iobj:collocate v-bare-n:collocate"),
    ("~ + NOUN", "tilde", "adj-n:collocate n-n:collocate n-poss:base"),
    ("NOUN + ~", "tilde", "n-n:base n-v:collocate n-poss:collocate n-clf:base"),
    ("ADJ. + ~", "tilde", "adj-inf:collocate"),
    ("~ + ADJ.", "tilde", "v-adj:collocate adv-adj:collocate"),
    ("~ + ADV.", "tilde", "adv-adv:collocate"),
    (
        "PREP.",
        "tilde",
        "v-prep-n:collocate n-prep-n:collocate adj-prep-n:collocate",
    ),
    ("PATTERNS", "tilde", "pattern"),
    ("PHRASES", "tilde", "n-prep-n:base adj-prep-n:base and-or:base n-is-n:base longer other"),
)


def _language_tags(typed: str) -> str:
    tags = typed.lower().replace(",", " ").split()
    if not all(re.fullmatch(LANGUAGE_TAG, tag) for tag in tags):
        raise ValueError("give language tags, such as fr, de or pt-br")
    return ", ".join(dict.fromkeys(tags))


class Style(BaseModel):
    headings: list[Heading] = Field(_HEADINGS, max_length=MOST_HEADINGS, description="In their order.")
    within: Short = Field(",", title="Between collocations")
    between: Short = Field("|", title="Between groups")
    example: Short = Field("◇", title="Before an example")
    see: Short = Field("→", title="Before a cross-reference")
    translation: Short = Field("=", title="Before a translation")
    languages: Annotated[Short, AfterValidator(_language_tags)] = Field(
        "", title="Translate into", description="Tags such as `fr, de`, besides those of linked corpora."
    )
    examples: Literal["picked", "all", "first", "none"] = Field(
        "picked",
        title="Examples",
        description="Of each group. A group without picked ones gets two of the draft's.",
    )
    group_names: bool = Field(True, title="Print the names that you give to groups")
    noun: Short = Field("noun", title="Noun")
    verb: Short = Field("verb", title="Verb")
    adjective: Short = Field("adj.", title="Adjective")
    adverb: Short = Field("adv.", title="Adverb")

    def part_of_speech(self, tag: str) -> str:
        return getattr(self, tag_name(tag)) if tag in ("NOUN", "VERB", "ADJ", "ADV") else tag_name(tag)


class Naming(BaseModel):
    """A label of the list. Two that get the same name become one."""

    was: Short = Field("", description="Its name until now. Empty for a new label.")
    name: Short


def kind_of(key: Key) -> str:
    if key.chain:
        return "longer"
    return "pattern" if is_pattern(key) else f"{key.type}:{key.role}" if key.type else "other"


def style_of(corpus: Corpus) -> Style:
    stored = HouseStyle.objects.filter(corpus=corpus).values_list("settings", flat=True).first()
    return Style.model_validate(stored or {})


def style_parts(style: Style, labels: Labels) -> Parts:
    """For its revision."""
    named = {
        f"“{Style.model_fields[name].title or name}”": value for name, value in style.model_dump().items()
    }
    return named | {"the list of labels": ", ".join(labels.names)}


def label_uses(corpus: Corpus) -> Counter[str]:
    """In what is printed or left out. A draft is nobody's work."""
    return Counter(
        label
        for entry in stored_entries(corpus, drafts=False)
        for thing in (entry, *entry.senses, *entry.collocations, *entry.left_out)
        for label in thing.labels
    )


class LabelsInUse(UserError):
    """The page then offers to delete them all the same."""

    can_be_confirmed = True


def can_be_label(name: str) -> bool:
    return name not in _RESERVED and not {":", ";"} & set(name) and len(name) <= 100


def _relabelled(now: Labels, wanted: Sequence[Naming]) -> Labels:
    listed = [each for each in wanted if each.name]
    if len(listed) > MOST_LABELS:
        raise UserError(f"The list takes up to {MOST_LABELS} labels.")
    if bad := next((each.name for each in listed if not can_be_label(each.name)), ""):
        raise UserError(
            f"An export could not tell “{bad}” from its own marks. Choose another name, without : or ;."
        )
    kept = {key for each in listed for key in now.keys(each.was)}
    by_key: dict[str, str] = {}
    for each in listed:
        new = each.name
        while new in kept:  # A label that once had this name holds that key.
            new += "+"
        listed_again = [key for key in now.keys(each.name) if key not in kept]
        by_key |= dict.fromkeys(now.keys(each.was) or listed_again or [new], each.name)
    return Labels(by_key)


@transaction.atomic
def save_style(
    corpus: Corpus, style: Style, labels: Sequence[Naming], revision: str | None, *, delete_used: bool = False
) -> None:
    """Labels that are left out are deleted."""
    take_turn(corpus)
    now = labels_of(corpus)
    wanted = _relabelled(now, labels)
    check_revision(
        revision, "the house style", style_parts(style_of(corpus), now), style_parts(style, wanted)
    )
    gone = dict.fromkeys(name for key, name in now.by_key.items() if key not in wanted.by_key)
    uses = label_uses(corpus) if gone and not delete_used else Counter()
    if used := [f"“{name}” ({uses[name]:,}×)" for name in gone if uses[name]]:
        raise LabelsInUse(
            f"Entries use {', '.join(used)}. Give such a label the name of another to merge the two, "
            "or confirm that it is to be deleted from them."
        )
    stored = {"labels": list(wanted.by_key.items()), "settings": style.model_dump(exclude_defaults=True)}
    HouseStyle.objects.update_or_create(corpus=corpus, defaults=stored)
