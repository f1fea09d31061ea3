"""Formulas over F_{p^2}: for Jacobians of genus 2, and for their Kummer surfaces."""
