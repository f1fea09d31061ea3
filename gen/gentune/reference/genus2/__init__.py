"""Curves of genus 2 over F_{p^2}, from "High-Performance Scalar Multiplication using 8-Dimensional
GLV/GLS Decomposition" (Bos, Costello, Hisil and Lauter)."""
