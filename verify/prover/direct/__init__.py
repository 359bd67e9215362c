"""Proves a plain claim in a few lines, with no search and no sample points.

Most short steps need no more, and for them setting up a search would take longer than the proof.
"""
