import shutil

import pytest

from linreg_gui.files.web.document import save_web_page
from tests.web.reader import Reader


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Open files as a reader would, and see that none raises an error or asks for anything."""
    opened = []

    def open_file(path, address="", **device):
        opened.append(Reader(browser.new_context(**device).new_page(), path, address))
        return opened[-1]

    yield open_file
    for reader in opened:
        reader.page.context.close()
        assert reader.errors == []
        assert set(reader.requests) == {reader.url}


@pytest.fixture
def saved(tmp_path):
    def save(scene):
        save_web_page(scene, path := tmp_path / "page.html")
        return path

    return save
