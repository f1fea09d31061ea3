"""Formulas on field elements and masks, and the tracing that turns them into code."""
