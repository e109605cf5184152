"""Citation forms: a collocation as a dictionary prints it."""
