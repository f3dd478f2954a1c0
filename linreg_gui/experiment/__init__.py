"""The frozen document, and the engine that turns requests into frames."""
