"""A team's work in the API. Only the team may read it, even where the corpus is public."""
