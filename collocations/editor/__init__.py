"""The pages for collocation databases, and the editor for their grammars."""
