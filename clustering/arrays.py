"""Array idioms that the methods share."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
# Single precision throughout: twice the speed, and more digits than a similarity needs.
Floats = NDArray[np.floating]

TINY = np.float32(1e-9)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The runs start, start + 1, … of the given lengths, end to end."""
    ends = lengths.cumsum()
    return np.arange(ends[-1] if len(ends) else 0) + (starts - ends + lengths).repeat(lengths)


def count_pairs(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each (row, column) occurs, as float32."""
    keys = np.sort(rows * shape[1] + columns)
    edges = np.flatnonzero(np.concatenate([keys[:1] >= 0, keys[1:] != keys[:-1], [True]]))
    keys = keys[edges[:-1]]
    row_starts = keys.searchsorted(np.arange(shape[0] + 1) * shape[1])
    counts = (edges[1:] - edges[:-1]).astype(np.float32)
    return sparse.csr_array((counts, keys % max(shape[1], 1), row_starts), shape=shape)


def entry_rows(matrix: sparse.csr_array) -> Ints:
    """The row of each stored entry."""
    return np.arange(matrix.shape[0]).repeat(matrix.indptr[1:] - matrix.indptr[:-1])


def unit_rows(matrix: Floats) -> Floats:
    """Rows scaled to length 1; rows of zeros stay so."""
    return matrix / (np.sqrt(np.einsum("ij,ij->i", matrix, matrix)) + TINY)[:, None]


def unit_sparse_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """`unit_rows`, in place, for a sparse matrix."""
    rows = entry_rows(matrix)
    matrix.data /= np.sqrt(np.bincount(rows, matrix.data**2))[rows] + TINY
    return matrix


def shared_columns(matrix: sparse.csr_array) -> Floats:
    """As a dense matrix, without the columns that fewer than two rows have."""
    is_shared = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 1
    dense = np.zeros((matrix.shape[0], np.count_nonzero(is_shared)), np.float32)
    kept = is_shared[matrix.indices]
    dense[entry_rows(matrix)[kept], is_shared.cumsum()[matrix.indices[kept]] - 1] = matrix.data[
        kept
    ]
    return dense


def group_hashes(values: Ints, bounds: Ints) -> NDArray[np.uint64]:
    """A hash of the values between each two bounds, whatever their order."""
    mixed = (values.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> 31) * np.uint64(0xBF58476D1CE4E5B9)
    sums = np.concatenate([np.zeros(1, np.uint64), (mixed ^ mixed >> 29).cumsum()])
    return sums[bounds[1:]] - sums[bounds[:-1]]
