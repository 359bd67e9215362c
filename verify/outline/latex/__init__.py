"""Reads LaTeX as formulas of the plain grammar. What has two natural readings is refused."""
