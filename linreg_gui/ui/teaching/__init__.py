"""Lessons in the window: reading them, answering them and writing them."""
