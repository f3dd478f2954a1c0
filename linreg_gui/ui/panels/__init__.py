"""The controls and read-outs around the plots."""
