"""LaTeX formulas as outlines that Qt and a web page can both draw. ziamath lays them out."""
