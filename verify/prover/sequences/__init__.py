"""Examples and counterexamples for statements with sums, sequences or `for`.

`shapes` picks the sizes. At those, `layout` lists finitely many unknowns, `filling` gives them
values, and `climbing` moves the values toward a failure. `tails` extends each table of values to a
whole sequence, and `ties` proves what the kernel cannot see by evaluating.
"""
