"""The views behind the pages. They check access, call a plain function and render its result."""
