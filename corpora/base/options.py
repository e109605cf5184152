"""What a request or a command may choose, and what to say when it chooses wrongly."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Self, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from corpora.base.errors import UserError
from corpora.base.spelling import clean

Text = Annotated[str, Field(max_length=1000), AfterValidator(clean)]
Count = Annotated[int, Field(ge=0, lt=2**32)]
PageNumber = Annotated[int, Field(ge=1, le=1_000_000)]

_LONGEST_QUOTED = 40
# By the first word of pydantic's name for the fault.
_WANTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "1 or 0",
    "literal": "{expected}",
    "greater_than_equal": "at least {ge:,}",
    "less_than_equal": "at most {le:,}",
    "less_than": "under {lt:,}",
    "string_too_long": "at most {max_length:,} characters long",
    "too_long": "given at most {max_length:,} times",
}


def in_words(faults: Iterable[Mapping[str, Any]], labels: Mapping[str, str] = {}) -> str:
    """Pydantic's findings as sentences. Without a label, a field goes by its name."""
    sentences = []
    for fault in faults:
        name = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "The request")
        label, kind, given = f"“{labels.get(name, name)}”", fault["type"], fault.get("input")
        if wanted := _WANTED.get(kind) or _WANTED.get(kind.partition("_")[0]):
            quoted = isinstance(given, str | int) and len(str(given)) <= _LONGEST_QUOTED
            wanted = wanted.format_map(fault.get("ctx", {})).replace("'", "")
            sentences.append(f"{label} must be {wanted}{f', not “{given}”' if quoted else ''}.")
        elif kind == "missing":
            sentences.append(f"{label} is missing.")
        else:
            sentences.append(f"{label}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}.")
    return " ".join(sentences)


class Options(BaseModel):
    """A field's `title` is its label on the page, and its `description` is for the API and the command."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """An empty value, as a form sends it, means the default."""
        try:
            return cls.model_validate(cls._filled(given))
        except ValidationError as error:
            labels = {name: field.title for name, field in cls.model_fields.items() if field.title}
            raise UserError(in_words(error.errors(), labels)) from None

    @classmethod
    def as_typed(cls, given: Mapping[str, Any]) -> Self:
        """Only for showing a form again: whatever is wrong or missing stays as it was typed."""
        options: Any = cls.model_construct(None, **dict.fromkeys(cls.required(), ""))
        for name, value in cls._filled(given).items():
            if name in cls.model_fields:
                try:
                    cls.__pydantic_validator__.validate_assignment(options, name, value)
                except ValidationError:
                    vars(options)[name] = value
        return options

    @classmethod
    def required(cls) -> list[str]:
        return [name for name, field in cls.model_fields.items() if field.is_required()]

    @classmethod
    def _filled(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        filled = {name: value for name, value in given.items() if value not in (None, "", ())}
        for name, field in cls.model_fields.items() if hasattr(given, "getlist") else ():
            if name in given and get_origin(field.annotation) is list:
                filled[name] = [each for each in dict.fromkeys(given.getlist(name)) if each.strip()]  # type: ignore[attr-defined]
            elif name in given and get_origin(field.annotation) is Sequence:  # Here the places count.
                filled[name] = given.getlist(name)  # type: ignore[attr-defined]
        return filled

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults, as query parameters."""
        return {
            key: int(value) if isinstance(value, bool) else value
            for key, value in self.model_dump(exclude_defaults=True).items()
        }
