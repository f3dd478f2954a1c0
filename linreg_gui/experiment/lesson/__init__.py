"""Lessons: pages that ask, and the marking of answers against the engine."""
