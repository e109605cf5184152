"""A headword's uses, divided into senses."""
