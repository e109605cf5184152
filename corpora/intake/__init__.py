"""Files become texts and chunks, and raw chunks are parsed."""
