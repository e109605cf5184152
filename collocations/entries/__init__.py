"""From candidates to dictionary entries: decisions, examples, the headword list, drafts and exports."""
