from verify.outline.latex.tables import TableReader


def read(latex, paper=None, **keys):
    """The claim in the plain grammar."""
    return TableReader(paper, {}, []).claim({"claim": f"${latex}$", **keys})[0]["claim"]
