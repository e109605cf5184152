"""For learners: published dictionaries, the plain look-up, levels and exercises."""
