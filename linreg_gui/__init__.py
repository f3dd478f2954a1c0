"""Watch gradient descent fit a linear regression."""
