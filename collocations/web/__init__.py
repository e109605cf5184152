"""Pages, the API, charts and addresses."""
