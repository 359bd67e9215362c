"""Proofs about sums, products, maxima, series and sequences. `proving` is the way in."""
