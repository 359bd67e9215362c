"""Reasons on the author's own terms: term by term, factor by factor, through monotone functions."""
