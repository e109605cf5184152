"""The page frame, downloads and paging; a corpus's own pages and API."""
