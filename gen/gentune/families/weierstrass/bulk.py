"""The sizes that the routines on long rows take from their kernel."""

from gentune.backends.backend import FieldCode
from gentune.families.family import Sizes

_FACTOR_BYTES = 16384  # of a tile, which must share the first cache with its rows
_MOST_FACTORS = 512
_SMALL_FACTORS = 4


def bulk_layout(
    code: FieldCode, temporaries: int, item_bytes: int, is_small: bool
) -> tuple[int, Sizes]:
    """With a bound on the memory of each, which C checks."""
    bulk = code.bulk._replace(rows=1, powers=1) if is_small else code.bulk
    room = _SMALL_FACTORS if is_small else min(_MOST_FACTORS, _FACTOR_BYTES // bulk.factor_bytes)
    factors = bulk.rows * max(4, room // bulk.rows)
    element, total, factor = code.element_bytes, bulk.total_bytes, bulk.factor_bytes
    items = code.lanes * (item_bytes if item_bytes > 8 else 8 if item_bytes > 2 else 2)  # as uint
    log_lanes = code.lanes.bit_length() - 1
    horner = total + (2 + log_lanes) * element + 2 * items + (1 + bulk.powers) * factor
    matmul = bulk.rows * total + factors * factor
    solve = total + factor + code.scratch_bytes + (1 + temporaries) * element
    padding = 16 if is_small and code.lanes == 1 else 192
    return code.scratch_bytes + 2 * element + max(horner, matmul, solve) + padding, {
        "K_LOG_LANES": (log_lanes, "the bits of a lane's number"),
        "K_ROWS": (bulk.rows, "of a matrix, that share each block of input"),
        "K_FACTORS": (factors, "coefficients in a tile of a matrix"),
        "K_POWERS": (bulk.powers, "blocks of Horner's rule that share a reduction"),
        "K_PREFETCH": (bulk.prefetch, "bytes by which a matrix product reads ahead"),
    }
