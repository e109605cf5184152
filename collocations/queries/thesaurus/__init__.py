"""Words with similar collocates."""
