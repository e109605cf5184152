"""The settings under which a team reads its sketches."""
