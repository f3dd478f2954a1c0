"""The Export dialog: a page for each kind of thing that can be taken away."""
