"""The floating-point side of sums of squares. It loads NumPy, SciPy and Clarabel."""

from fractions import Fraction
from math import sqrt
from typing import Any

import clarabel
import numpy as np
from flint import fmpz_mat
from scipy import sparse

from ..polynomials import Poly

Matrix = Any
_SMALL = 2e-5  # an eigenvalue below this share of the largest counts as 0
_CLEAR_GAP = 8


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


def least_share(matrices: list[Matrix]) -> float:
    """The least eigenvalue, as a share of the largest."""
    values = np.concatenate([np.linalg.eigvalsh(matrix) for matrix in matrices])
    return float(values.min() / values.max()) if values.max() > 0 else -1.0


def range_rows(matrices: list[Matrix]) -> list[list[list[Fraction]]]:
    """For each matrix, rows of short fractions that span the rational part of its range."""
    spectra = [np.linalg.eigh(matrix) for matrix in matrices]
    top = max(values[-1] for values, _ in spectra)
    return [_short_basis(vectors[:, values <= _SMALL * top]) for values, vectors in spectra]


def _short_basis(kernel: Matrix) -> list[list[Fraction]]:
    """Short integer vectors that are nearly orthogonal to the columns, by lattice reduction.

    They are believed if every other vector that is as near is far longer. There are fewer than the
    rank if a zero of the goal is irrational, as they then vanish at its conjugates too.
    """
    size, rank = len(kernel), len(kernel) - kernel.shape[1]
    found = np.eye(size, dtype=int).tolist() if rank == size else []
    for digits in (3, 4, 5, 6, 8):
        if len(found) < rank:
            lattice = np.hstack([np.eye(size), np.rint(kernel * 10**digits)]).astype(int)
            rows = np.array(fmpz_mat(lattice.tolist()).lll().tolist(), dtype=int)
            rows = rows[np.argsort(np.linalg.norm(rows, axis=1), kind="stable")]
            lengths = np.linalg.norm(rows, axis=1)
            for count in range(len(found) + 1, rank + 1):
                if _CLEAR_GAP * lengths[count - 1] < lengths[count]:
                    found = rows[:count, :size].tolist()
    return [[Fraction(x, max(map(abs, row))) for x in row] for row in found]


def factor_rows(matrix: Matrix, fineness: int) -> list[list[Fraction]]:
    """Rows on a grid, the sum of whose squares is near the matrix, which is positive definite."""
    grid = Fraction(2) ** int(np.floor(np.log2(np.linalg.eigvalsh(matrix)[0]) / 2)) / fineness
    rows = np.linalg.cholesky(matrix).T / float(grid)
    return [[round(value) * grid for value in row] for row in rows.tolist()]
