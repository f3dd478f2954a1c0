"""What every layer shares: array types, errors, declared settings and written numbers."""
