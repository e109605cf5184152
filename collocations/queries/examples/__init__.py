"""Good examples for a dictionary."""
