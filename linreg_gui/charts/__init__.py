"""What each plot shows, as plain marks. Nothing here knows Qt.

A `Plot` turns frames into axes, a key and layers of marks. A `PlotLayout` gives one or several
plots their room, and returns a `Drawing` that any painter can draw.
"""
