"""What is minimized: losses, penalties, the objective, and a problem with its exact solution."""
