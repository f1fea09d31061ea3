"""Small cores without a board. Only `machine` may be imported without the `simulate` extra."""
