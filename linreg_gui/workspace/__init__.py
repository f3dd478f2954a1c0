"""Qt without widgets: the document, the worker and playback."""
