"""What happened in a run, in words, and what would help."""
