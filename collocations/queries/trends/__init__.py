"""Change over time: periods, the test for a trend, and what has changed."""
