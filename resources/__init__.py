"""Example data, lessons and the icon."""
