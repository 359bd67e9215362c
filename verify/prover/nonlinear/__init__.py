"""Exact methods for polynomials, quotients and roots. Most need no sample points."""
