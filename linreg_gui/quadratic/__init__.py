"""Least squares' shortcuts: its cost is a quadratic, so no step need touch a row."""
