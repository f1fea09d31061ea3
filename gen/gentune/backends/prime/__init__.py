"""F_{p^2} on integer multipliers, with a bound on every word so that few are ever reduced."""
