"""Answers the calls that Lexonomy makes to a Sketch Engine server."""
