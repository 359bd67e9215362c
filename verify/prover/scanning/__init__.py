"""Looks for counterexamples at hundreds of points at once, in floats. The kernel confirms them."""
