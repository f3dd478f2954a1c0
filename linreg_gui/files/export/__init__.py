"""What a fit can be taken away as."""
