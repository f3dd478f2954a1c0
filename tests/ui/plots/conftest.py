import pyqtgraph as pg
import pytest


@pytest.fixture(autouse=True)
def every_mouse_move():
    """pyqtgraph drops moves that come faster than a hand could make them."""
    limit = pg.getConfigOption("mouseRateLimit")
    pg.setConfigOption("mouseRateLimit", 0)
    yield
    pg.setConfigOption("mouseRateLimit", limit)
