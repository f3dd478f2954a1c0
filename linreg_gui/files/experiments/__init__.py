"""Saved experiments: the `.linreg` file."""
