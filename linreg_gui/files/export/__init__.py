"""Export a fit as a report, an equation, a script or a spreadsheet."""
