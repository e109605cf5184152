"""Stanza's trained networks, run with far less work on a CPU.

These modules read the weights from Stanza's own modules and compute the same functions.
Each has a `supports` test; a model of any other shape is left to Stanza.
"""
