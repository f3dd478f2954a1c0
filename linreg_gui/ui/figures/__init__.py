"""The plots as pictures. Only `headless` may be imported before Qt is known to work."""
