"""The queries for learners and teachers. They get what those in the queries' own catalogue get."""

from collocations.queries.catalogue import Query

EXERCISES = Query(
    "exercises",
    "exercises.exercises:exercises",
    "Exercises on the collocations of some words. The gap is `___`. Nothing is stored.",
    package=__package__,
)
GRADED = Query(
    "graded",
    "levels.lists:graded_list",
    "Collocations with their levels, for a level, a topic's texts or a pasted text. JSON holds one page.",
    whole="levels.lists:whole_list",
    package=__package__,
)
