"""Reload, Back and shared links, in Chromium and in Firefox. Browsers differ in what they restore by themselves."""

import tempfile
import unittest
from pathlib import Path

from selenium.webdriver.support.ui import WebDriverWait
from support import analyze, atlas, start_chromium, start_firefox, write_report

SHOWN = """
    const find = (selector) => document.querySelector(`${arguments[0]} ${selector}`);
    const menus = [".start select", ".finish select", ".measure"].map((menu) => find(menu).selectedOptions[0].text);
    const boards = [".start .chosen", ".finish .chosen"].map((hole) => find(hole).dataset.hole);
    return [...menus, ...boards, find(".outcome b").textContent, find(".legend").textContent.split(" ")[0]];"""


def shown(start, finish, measure):
    """What the menus, the boards and the captions all show for a solvable pair."""
    return [start, f"{finish}: solvable", measure, start, finish, f"3. {start} → {finish} is solvable", measure]


class AddressTests:
    """A subclass gives `start_browser`, and the few commands that the two drivers spell differently."""

    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.browser = cls.enterClassContext(cls.start_browser(folder / "browser"))
        cls.english = write_report(folder / "english.html", atlas("english")).as_uri()
        small = map(analyze, ("triangle10", "3x4", "4x4"))
        cls.several = write_report(folder / "several.html", *small, atlas("triangle15")).as_uri()
        (folder / "other.html").write_text("<!doctype html><title>Another page</title>")
        cls.other = (folder / "other.html").as_uri()

    def open(self, address):
        self.go(self.other)
        self.go(address)

    def click(self, *selectors):
        for selector in selectors:
            self.browser.find_element("css selector", selector).click()

    def choose_c2_f5(self):
        self.open(self.english)
        self.click(".start [data-hole=c2] .value", ".finish [data-hole=f5] .value", ".measure [value=odds]")

    def assert_shows(self, expected, article="#board-1"):
        """The page may follow its address a moment after the browser has changed it."""
        WebDriverWait(self, 10).until(lambda _: self.run_script(SHOWN, article) == expected, f"no {expected}")

    def is_in_sight(self, selector):
        top = self.run_script("return document.querySelector(arguments[0]).getBoundingClientRect().top", selector)
        return -1 <= top < self.run_script("return innerHeight")

    def test_reload_keeps_the_choice(self):
        self.choose_c2_f5()
        self.browser.refresh()
        self.assert_shows(shown("c2", "f5", "Odds"))

    def test_back_from_another_page_keeps_the_choice(self):
        self.choose_c2_f5()
        self.go(self.other)
        self.back()
        self.assert_shows(shown("c2", "f5", "Odds"))

    def test_a_shared_link_opens_at_the_choice(self):
        self.choose_c2_f5()
        link = self.run_script("return location.href")
        self.assertEqual(link, f"{self.english}#board=english&start=c2&finish=f5&measure=odds")
        self.open(link)
        self.assert_shows(shown("c2", "f5", "Odds"))
        self.assertTrue(self.is_in_sight(".explorer"))

    def test_a_link_within_the_page_keeps_the_choice(self):
        self.choose_c2_f5()
        self.click("nav [href='#pairs-1']")
        WebDriverWait(self, 10).until(lambda _: "start=c2" in self.run_script("return location.hash"))
        self.assertTrue(self.is_in_sight(".pairs"))
        self.browser.refresh()
        self.assert_shows(shown("c2", "f5", "Odds"))

    def test_back_undoes_a_jump_from_the_table(self):
        self.open(self.english)
        self.click(".pairs td button")
        self.assert_shows(shown("c1", "c1", "Winning"))
        self.back()
        self.assert_shows(shown("d4", "d4", "Winning"))

    def test_a_link_opens_its_board_among_several(self):
        self.open(f"{self.several}#board=triangle15&start=E5&finish=b5&measure=shortest")
        self.assert_shows(shown("e5", "b5", "Shortest"), "#board-4")
        self.assertTrue(self.is_in_sight("#board-4 .explorer"))

    def test_a_board_that_is_opened_by_its_heading_is_in_the_address(self):
        self.open(self.several)
        self.click("#board-4 summary")
        link = self.run_script("return location.href")
        self.assertIn("#board=triangle15&start=a1&finish=a1", link)
        self.click("#board-4 summary")
        self.assertEqual(self.run_script("return location.href"), self.several)
        self.open(link)
        self.assertTrue(self.is_in_sight("#board-4 .explorer"))

    def test_a_link_opens_its_board_again_after_that_was_closed(self):
        self.open(self.several)
        is_open = "return document.querySelector('#board-2 details').open"
        for _ in range(2):
            self.click("#comparison li [href='#board-2']")
            WebDriverWait(self, 10).until(lambda _: self.run_script(is_open))
            self.click("#board-2 summary")
            self.assertFalse(self.run_script(is_open))

    def test_a_link_to_what_the_report_lacks_says_so(self):
        links = {"start=c2&finish=<b>": "finish <b>", "board=french": "board french", "game=best": "game best"}
        for fragment, lacking in links.items():
            self.open(f"{self.english}#{fragment}")
            notice = self.browser.find_element("css selector", "#bad-address").text
            self.assertEqual(notice, f"The address names what this report does not have: {lacking}.")


class Chromium(AddressTests, unittest.TestCase):
    start_browser = staticmethod(start_chromium)

    def go(self, address):
        self.browser.get(address)

    def back(self):
        self.browser.back()

    def run_script(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)


class Firefox(AddressTests, unittest.TestCase):
    start_browser = staticmethod(start_firefox)

    def go(self, address):
        self.browser.navigate(address)

    def back(self):
        self.browser.go_back()

    def run_script(self, script, *arguments):
        return self.browser.execute_script(script, arguments)
