"""A claim's name inside LaTeX labels and macro names, and the files that claims share."""

import re

MACROS = "jao-macros.tex"
APPENDIX = "jao-appendix.tex"
BIBLIOGRAPHY = "jao-verify.bib"


def claim_key(name: str) -> str:
    """Letters, digits, `-`, `_` and `.` stay; any other byte is `+` and two hex digits."""
    return re.sub(
        r"[^A-Za-z0-9_.-]",
        lambda found: "".join(f"+{byte:02X}" for byte in found[0].encode()),
        name,
    )
