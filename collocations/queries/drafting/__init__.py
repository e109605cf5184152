"""Draft entries, in three steps: choosing the collocations, citing them and illustrating them."""
