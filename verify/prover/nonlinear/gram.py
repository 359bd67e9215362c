"""The floating-point side of sums of squares. It loads NumPy, SciPy and Clarabel."""

from fractions import Fraction
from math import lcm, sqrt
from typing import Any

import clarabel
import numpy as np
from scipy import sparse

from ..polynomials import Poly
from .leaves import simplest_fraction

Matrix = Any
_SMALL = 1e-6  # an eigenvalue below this share of the largest counts as 0


def gram_matrices(
    goal: Poly, products: list[list[list[Poly]]], free: list[Poly]
) -> list[Matrix] | None:
    """Positive semidefinite weights for triangles of products, of as high a rank as can be.

    With some multiples of the free polynomials, the weighted products add up to the goal.
    """
    # Clarabel lists a triangle in this order, and scales the entries off the diagonal by sqrt(2).
    columns = [
        (poly, 1.0 if k == len(row) - 1 else sqrt(2))
        for triangle in products
        for row in triangle
        for k, poly in enumerate(row)
    ]
    count, largest = len(columns), max(map(abs, goal.coeffs()))
    columns += [(poly, 1.0) for poly in (*free, goal / largest)]
    numbers: dict[object, int] = {}
    entries = [
        (float(value) * scale, numbers.setdefault(powers, len(numbers)), position)
        for position, (poly, scale) in enumerate(columns)
        for powers, value in poly.terms()
    ]
    values, *at = zip(*entries, strict=True)
    table, width = sparse.csc_matrix((values, tuple(at))), len(columns) - 1
    constraints = sparse.vstack([table[:, :width], -sparse.eye(count, width)], format="csc")
    sides = np.concatenate([table[:, width].toarray().ravel(), np.zeros(count)])
    cones = [clarabel.ZeroConeT(len(numbers))]
    cones += [clarabel.PSDTriangleConeT(len(triangle)) for triangle in products]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.max_iter = False, 1, 40
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-12
    nothing = sparse.csc_matrix((width, width))
    solver = clarabel.DefaultSolver(nothing, np.zeros(width), constraints, sides, cones, settings)
    found = np.array(solver.solve().x)
    if not np.abs(constraints @ found - sides)[: len(numbers)].max() < 1e-6:
        return None
    matrices = []
    for triangle in products:
        lower = np.zeros((size := len(triangle), size))
        lower[np.tril_indices(size)], found = np.split(found, [size * (size + 1) // 2])
        matrices.append(
            (np.tril(lower, -1) + np.tril(lower, -1).T) / sqrt(2) + np.diag(lower.diagonal())
        )
    return matrices


def range_rows(matrices: list[Matrix]) -> list[list[list[Fraction]]] | None:
    """For each matrix, rows of short fractions that span its range."""
    spectra = [np.linalg.eigh(matrix) for matrix in matrices]
    top = max(values[-1] for values, _ in spectra)
    if not top > 0 or min(values[0] for values, _ in spectra) < -_SMALL * top:
        return None
    found = []
    for values, vectors in spectra:
        rows = vectors[:, values > _SMALL * top].T
        if (exact := _recognised(_reduced(rows))) is None:
            return None
        found.append(exact)
    return found


def _recognised(rows: Matrix) -> list[list[Fraction]] | None:
    """Fractions near the entries, if those of each row have a small common denominator."""
    for digits in (7, 6, 5, 4, 3):
        slack = Fraction(3, 10**digits)
        exact = [[simplest_fraction(x - slack, x + slack) for x in map(Fraction, r)] for r in rows]
        if all(lcm(*(x.denominator for x in row)) * slack < Fraction(1, 20) for row in exact):
            return exact
    return None


def _reduced(rows: Matrix) -> Matrix:
    """Row echelon form, with the largest pivots."""
    for index in range(len(rows)):
        column = np.abs(rows[index]).argmax()
        pivot = rows[index] / rows[index, column]
        rows = rows - np.outer(rows[:, column], pivot)
        rows[index] = pivot
    return rows


def factor_rows(matrix: Matrix, fineness: int) -> list[list[Fraction]]:
    """Rows on a grid, the sum of whose squares is near the matrix, which is positive definite."""
    grid = Fraction(2) ** int(np.floor(np.log2(np.linalg.eigvalsh(matrix)[0]) / 2)) / fineness
    rows = np.linalg.cholesky(matrix).T / float(grid)
    return [[round(value) * grid for value in row] for row in rows.tolist()]
