"""Absolute and Huber loss: costs made of straight and quadratic pieces, that resist outliers."""
