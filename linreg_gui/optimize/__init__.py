"""Gradient descent. Start with `loop`, then `rules`."""
