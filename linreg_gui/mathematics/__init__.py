"""The mathematics of one step of one run, in LaTeX and with its numbers. `sections.py` lists it."""
