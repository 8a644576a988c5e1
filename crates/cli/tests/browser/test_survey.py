"""The report of a survey in Chromium."""

import json
import tempfile
import unittest
from pathlib import Path

from selenium.webdriver.common.by import By
from support import pegsol, start_chromium

HOSTILE = "<img src=x onerror=alert(1)>"


def graph6(vertices, edges):
    """The graph whose upper triangle has the bits of the number `edges`."""
    bits = f"{edges:0{vertices * (vertices - 1) // 2}b}"
    return chr(63 + vertices) + "".join(chr(63 + int(bits[at : at + 6], 2)) for at in range(0, len(bits), 6))


class Survey(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.browser = cls.enterClassContext(start_chromium(folder / "profile"))
        (folder / "named.json").write_text(json.dumps({"name": HOSTILE, "edges": [["a", "b"], ["b", "c"]]}))
        graphs = "".join(graph6(9, number * 68_719_477 + 12_345) + "\n" for number in range(998))
        survey = ["survey", "triangle15", folder / "named.json", "-", "--out", folder / "out"]
        cls.totals = json.loads(pegsol(*survey, "--totals", "--format", "json", stdin=graphs))
        cls.page = folder / "out" / "report.html"

    def open(self, width):
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.get(self.page.as_uri())

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def each(self, selector, value="node.textContent"):
        script = f"return [...document.querySelectorAll(arguments[0])].map(node => {value})"
        return self.browser.execute_script(script, selector)

    def test_a_thousand_boards_have_their_pictures_and_totals(self):
        self.open(1280)
        totals = [f"{self.totals[key]:,}" for key in ("boards", "solvable", "freely_solvable")]
        self.assertEqual(self.each("#totals dd"), totals)
        dots = self.each("#boards svg path:last-child", "node.getAttribute('d').split('M').length - 1")
        self.assertEqual(dots, [15, 3] + [9] * 998)
        self.assertEqual(self.each("#boards td:first-child")[:2], ["triangle15", HOSTILE])
        self.assertLess(len(self.each("*", "0")), 12_000)

    def test_a_column_sorts_both_ways_and_pictures_stay_with_their_rows(self):
        self.open(1280)
        for first, dots in ((HOSTILE, 3), ("triangle15", 15)):
            self.browser.find_element(By.XPATH, "//button[text()='Holes']").click()
            self.assertEqual(self.each("#boards td:first-child")[0], first)
            self.assertEqual(self.each("#boards path:last-child", "node.getAttribute('d')")[0].count("M"), dots)

    def test_an_incomplete_row_is_marked_and_known_totals_are_exact(self):
        # The verdicts are known at once, and the positions of 6x6 cannot be counted in this memory.
        out = self.page.parent.with_name("incomplete")
        asked = "--finish any --measure reachable --memory 16MiB --time-limit 5s"
        pegsol("survey", "triangle10", "6x6", *asked.split(), "--out", out)
        self.browser.get((out / "report.html").as_uri())
        self.assertEqual(
            [state.split()[0] for state in self.each("#boards td:nth-child(3)")], ["complete", "incomplete"]
        )
        self.assertEqual(self.each("#totals dd"), ["2", "2", "1", "1", "unknown", "unknown"])
        self.assertLessEqual({"Incomplete", "Bounds", "Unknown"}, set(self.each(".terms dt")))

    def test_nothing_scrolls_sideways(self):
        for width in (1280, 390):
            self.open(width)
            self.assertEqual(self.each("html, .scroll", "node.scrollWidth > node.clientWidth"), [False, False], width)
