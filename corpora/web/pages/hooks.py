DELETION_LINES: list[str] = []
