"""The pages that compare and list words. Rows are written in Python, since templates are slower."""
