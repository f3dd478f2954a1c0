"""The Export dialog: a page for each kind of export."""
