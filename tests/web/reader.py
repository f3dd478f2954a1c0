"""Someone with an exported page open in a browser."""

import base64
import gzip
import re


class Reader:
    def __init__(self, page, path, address):
        self.page, self.url, self.errors, self.requests = page, path.as_uri(), [], []
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        page.on("request", lambda request: self.requests.append(request.url.partition("#")[0]))
        page.goto(self.url + address)
        page.wait_for_selector("figure")

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, selector, text):
        self.page.fill(selector, text)
        self.press("Enter")

    def turn(self, number):
        self.press("PageDown")
        self.page.get_by_text(f"Page {number} of").wait_for()

    @property
    def step(self):
        return int(self.page.input_value("input.step").replace(",", ""))

    def table(self, name):
        """Each row's other cells, by its first."""
        rows = self.page.get_by_role("table", name=name).evaluate(
            "table => [...table.rows].map(row => [...row.cells].map(cell => cell.textContent))"
        )
        return {first: others for first, *others in rows}

    def numbers(self):
        """The fit in the data's units, and then the cost."""
        rows = list(self.table("Parameters").items())
        last = [name for name, _ in rows].index("Cost J")
        return [float(cells[0]) for _, cells in rows[1 : last + 1]]

    def pictures(self):
        return self.page.locator("figure canvas").evaluate_all("c => c.map(c => c.toDataURL())")

    def pixels(self, plot, colour):
        """The mean place of a plot's pixels of this colour, as shares of its size; or None."""
        return self.page.locator("figure canvas").nth(plot).evaluate(_FIND, colour)


def unpacked(html):
    """All that a page's data says, as text."""
    pages = re.search(r'data-pages="([^"]*)"', html)[1].split()
    contents = base64.b64decode(re.search(r'data-contents="([^"]*)"', html)[1])
    return b"".join([contents, *(gzip.decompress(base64.b64decode(p)) for p in pages)]).decode()


_FIND = """(canvas, colour) => {
    const { data, width, height } = canvas.getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height);
    let [count, x, y] = [0, 0, 0];
    for (let i = 0; i < width * height; i++) {
        const alike = colour.every((part, k) => Math.abs(data[4 * i + k] - part) < 6);
        if (alike && data[4 * i + 3] > 200)
            [count, x, y] = [count + 1, x + i % width, y + Math.floor(i / width)];
    }
    return count ? [x / count / width, y / count / height] : null;
}"""
