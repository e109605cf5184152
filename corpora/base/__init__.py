"""What everything else may use: errors, limits, spelling, tags and SQL."""
