"""Turns what was checked into text, Markdown, LaTeX and figures."""
