"""Whole proofs: a context, facts, and claims that use each other."""
