"""How hard a word, a collocation or a sentence is for a learner."""
