"""Computations on plain data. Nothing here imports Heat."""
