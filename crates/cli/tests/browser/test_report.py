"""The HTML report in Chromium: its boards, tables and charts."""

import json
import tempfile
import unittest
from pathlib import Path

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait
from support import analyze, atlas, start_chromium, write_report


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.browser = cls.enterClassContext(start_chromium(cls.folder / "profile"))
        cls.triangle = analyze("triangle15 --measure all")
        cls.english = analyze("english")

    def open(self, *analyses, width=1280, scripts=True):
        self.page = write_report(self.folder / f"{self.id()}.html", *analyses)
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        self.browser.get(self.page.as_uri())

    def tearDown(self):
        """No test may cause a console message, or a request for anything but the page."""
        self.assertEqual(self.browser.get_log("browser"), [])
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        urls = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
        self.assertEqual({url for url in urls if url != "data:,"}, {self.page.as_uri()})

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def each(self, selector, value="node.textContent"):
        return self.browser.execute_script(
            f"return [...document.querySelectorAll(arguments[0])].map(node => {value})", selector
        )

    def holes(self, selector):
        return self.each(selector, "node.dataset.hole")

    def choose(self, start, finish):
        self.find(f".start [data-hole={start}]").click()
        self.find(f".finish [data-hole={finish}]").click()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def test_a_solution_plays_down_to_one_peg_in_the_finish(self):
        self.open(self.triangle)
        self.choose("e5", "b3")
        self.assertIn("impossible", self.find(".outcome .heading").text)
        self.find(".finish [data-hole=b5]").click()
        self.assertEqual(self.holes(".outcome .empty"), ["e5"])
        self.find("[data-action=play]").click()
        WebDriverWait(self.browser, 60).until(lambda _: self.find("[data-action=play]").text == "Play")
        self.assertEqual(self.holes(".outcome .peg"), ["b5"])

    def test_every_solvable_pair_ends_in_its_finish(self):
        """Most are images of a stored pair, so this tests the mapping through each symmetry."""
        script = """
            const click = (selector) => document.querySelector(selector).dispatchEvent(new Event("click"));
            return arguments[0].map(([start, finish]) => {
                click(`.start [data-hole=${start}]`);
                click(`.finish [data-hole=${finish}]`);
                click("[data-action=last]");
                return [start, ...[...document.querySelectorAll(".outcome .peg")].map((node) => node.dataset.hole)];
            });"""
        # On this graph, the ends of some jumps leave open which hole is jumped.
        kite = analyze("-", stdin=json.dumps({"edges": [list(edge) for edge in ("ab", "bC", "Cd", "da", "de")]}))
        for analysis in (self.english, self.triangle, kite):
            self.open(analysis)
            pairs = [
                [*start["vacant"], finish["hole"]]
                for start in analysis["starts"]
                for finish in start["finishes"]
                if finish["verdict"] == "solvable"
            ]
            self.assertEqual(len(pairs), analysis["summary"]["solvable_pairs"])
            self.assertEqual(self.browser.execute_script(script, pairs), pairs)

    def test_the_keyboard_alone_is_enough(self):
        self.open(self.english)
        self.find("nav a").send_keys(Keys.ENTER)
        self.press(Keys.TAB, Keys.TAB, Keys.ARROW_UP, Keys.ENTER)
        self.assertEqual(self.holes(".start .chosen"), ["d3"])
        self.press(Keys.TAB, Keys.TAB, *[Keys.ARROW_LEFT] * 3, Keys.SPACE)
        self.assertEqual(self.find(".outcome .heading").text, "3. d3 → a3 is solvable")
        self.press(*[Keys.TAB] * 4, Keys.ENTER)
        self.assertEqual(len(self.holes(".outcome .peg")), 31)
        self.press(Keys.TAB, Keys.TAB, Keys.END)
        self.assertEqual(self.holes(".outcome .peg"), ["a3"])

    def test_a_measure_colours_the_finishes_and_levels_follow_the_pair(self):
        self.open(self.triangle)
        self.choose("a1", "a1")
        Select(self.find(".measure")).select_by_visible_text("Solutions")
        self.assertEqual(self.each(".finish [data-hole=a1] .value"), ["6816"])
        self.assertIn("6,816", self.find(".finish .facts").text)
        self.choose("a3", "a3")
        self.assertEqual(self.find(".levels .caption").text, "Positions by level for a3 → a3.")
        self.assertEqual(self.each(".levels tbody tr:last-child td")[::3], ["1", "1"])

    def test_the_chart_never_shows_another_pair(self):
        self.open(analyze("triangle15 --measure levels"))
        self.choose("a1", "a2")
        self.assertFalse(self.find(".chart").is_displayed() or self.find(".levels table").is_displayed())
        self.assertEqual(self.find(".levels .note").text, "a1 → a2 is impossible, so no position is winning.")
        Select(self.find(".levels .start-choice")).select_by_visible_text("e5")
        self.assertEqual(self.holes(".start .chosen"), ["e5"])
        self.assertTrue(self.find(".chart").is_displayed())
        self.assertEqual(self.find(".levels .caption").text, "Positions by level for e5 → e5.")
        self.assertIn("those for a1 → a1, of which it is a symmetric image", self.find(".levels .note").text)

    def test_the_player_plays_sweeps_and_the_shortest_game_on_any_image(self):
        analysis = analyze("triangle15 --measure games,sweeps")
        self.open(analysis)
        self.choose("e5", "e5")
        pair = analysis["starts"][-1]["finishes"][-1]
        for game in ("sweep_solution", "finishing_sweep_solution"):
            Select(self.find(".game-choice")).select_by_value(game)
            self.find("[data-action=last]").click()
            self.assertEqual(self.holes(".outcome .peg"), ["e5"])
            sweeps = [move.count("-") for move in self.each(".moves span")]
            self.assertEqual(
                max(sweeps) if game == "sweep_solution" else sweeps[-1], pair[game.removesuffix("_solution")]
            )
        Select(self.find(".game-choice")).select_by_value("shortest_game")
        self.browser.refresh()
        self.assertEqual(self.find(".outcome .heading b").text, "3. Shortest game from e5")
        self.find("[data-action=last]").click()
        self.assertEqual(len(self.holes(".outcome .peg")), 8)

    def test_another_pair_ends_the_shortest_game(self):
        self.open(analyze("triangle15 --measure games"))
        for choice in (".finish [data-hole=a2]", ".start [data-hole=a3]"):
            Select(self.find(".game-choice")).select_by_value("shortest_game")
            self.find(choice).click()
            self.assertRegex(self.find(".outcome .heading b").text, "a1 → a2 is impossible by class|a3 → a3 is solv")
            self.assertNotIn("game=", self.browser.current_url)

    def test_the_player_of_a_graph_names_the_vertex_that_is_jumped(self):
        self.open(analyze("-", stdin=json.dumps({"edges": [["a", "b"], ["b", "c"]]})))
        self.choose("a", "a")
        self.find("[data-action=next]").click()
        self.assertEqual(self.find(".progress").text, "Jump 1 of 1: c over b to a. 1 peg left.")
        self.assertEqual(self.find(".moves").text, "c-(b)-a")

    def test_no_count_breaks_across_lines(self):
        broken = """
            const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
            const [range, broken] = [document.createRange(), []];
            for (let node; (node = walker.nextNode()); ) {
                for (const { 0: count, index } of node.data.matchAll(/\\d+(,\\d{3})+/g)) {
                    range.setStart(node, index);
                    range.setEnd(node, index + count.length);
                    if (range.getClientRects().length > 1) broken.push(count);
                }
            }
            return broken;"""
        for width in (1280, 900, 360):
            self.open(atlas("english"), atlas("french"), width=width)
            self.assertEqual((self.browser.execute_script(broken), self.each("wbr")), ([], []), width)
            self.assertEqual(self.each("html", "node.scrollWidth - node.clientWidth"), [0], width)

    def test_a_table_says_what_it_hides(self):
        self.open(atlas("english"), width=900)
        self.assertEqual(self.find("#evidence-1 .more").text.count("columns"), 0)
        cue = self.find(".levels .more")
        WebDriverWait(self.browser, 10).until(lambda _: cue.text == "Scroll for more rows ↓ and columns →")
        self.each(".levels .scroll", "node.scrollTo(1e6, 1e6)")
        WebDriverWait(self.browser, 10).until(lambda _: cue.text == "")
        self.open(atlas("english"), scripts=False)
        self.assertEqual(set(self.each(".scroll", "node.scrollHeight - node.clientHeight")), {0})

    def test_the_chart_of_endings_follows_the_start(self):
        self.open(analyze("triangle15 --measure games"))
        self.choose("b2", "a1")
        self.assertEqual(self.find(".endings .caption").text, "How games end for start b2.")
        games = [int(text.replace(",", "")) for text in self.each(".endings td:last-child")]
        self.assertEqual((sum(games), games[-1]), (294543, 14880))
        bars = self.find(".endings [data-series]").get_attribute("d").count("Z")
        self.assertEqual(bars, sum(count > 0 for count in games))

    def test_what_was_not_measured_or_analysed_is_labelled(self):
        self.open(self.english)
        self.assertIn("may not be the fewest moves", self.find(".player").text)
        self.assertIn("Shortest not measured", " ".join(self.find(".finish .facts").text.split()))
        self.open(analyze("triangle15 --start a1 --finish a1 --measure shortest"))
        self.assertIn("10 moves. No solution has fewer moves.", self.find(".player").text)
        for panel in (".start", ".finish", ".holes"):
            self.assertEqual(self.each(f"{panel} .idle .value"), ["\N{EN DASH}"] * 14)
            self.assertIn("was not analysed", self.find(f"{panel} figcaption").text)

    def test_the_usual_game_comes_first_with_a_picture(self):
        self.open(self.english)
        self.assertIn("The last peg can end in the centre", self.find(".usual-game p").text)
        self.assertLess(self.each(".usual-game svg", "node.getBoundingClientRect().bottom")[0], 600)

    def test_many_boards_make_a_light_page_that_fits(self):
        names = "6x6 asymmetric diamond41 english french triangle21 triangle28 wiegleb"
        self.open(*map(atlas, names.split()))
        self.assertLess(len(self.each("*", "0")), 1000)
        self.assertEqual(self.each("#comparison td a")[-2:], ["triangle28", "wiegleb"])
        self.assertEqual(self.each("html, #comparison .scroll", "node.scrollWidth - node.clientWidth"), [0, 0])
        self.browser.find_element(By.CSS_SELECTOR, "#comparison tr:nth-child(5) a").click()
        WebDriverWait(self.browser, 10).until(lambda _: self.holes("#board-5 .start .chosen"))
        self.find("#board-4 summary").click()
        WebDriverWait(self.browser, 10).until(lambda _: self.holes("#board-4 .start .chosen") == ["d4"])

    def test_a_class_proof_shows_its_colouring(self):
        self.open(self.english)
        self.choose("d4", "c1")
        self.assertEqual([len(self.holes(f".outcome .colour{colour}")) for colour in range(3)], [11, 11, 11])
        self.assertIn(
            "must be odd, even, even. But a peg in c1 makes them 0, 0, 1", self.find(".outcome figcaption").text
        )

    def test_a_class_that_three_colours_miss_is_shown_by_shading(self):
        # No jump touches e1, so its peg stays.
        self.open(analyze("-", stdin="ooo#o\n"))
        self.choose("a1", "c1")
        self.assertIn("two of the holes marked A, or none", self.find(".outcome figcaption").text)
        self.assertTrue(self.holes(".outcome .colour1"))

    def test_a_pagoda_shows_its_weights_on_every_image(self):
        # The engines settle so small a board by class, so these pagodas are put in its place.
        analysis = analyze("3x1")
        for start, weights in ((0, [0, 1, -1]), (2, [-1, 1, 0])):
            pagoda = dict(zip(("a1", "b1", "c1"), weights, strict=True))
            analysis["starts"][start]["finishes"][1].update(reason="pagoda", pagoda=pagoda)
        self.open(analysis)
        self.choose("c1", "b1")
        self.assertEqual(self.each(".outcome .value"), ["-1", "1", "0"])
        self.assertIn("The start totals 0, but a last peg in b1 would total 1", self.find(".outcome figcaption").text)

    def test_a_start_with_several_vacancies_can_be_chosen(self):
        self.open(analyze("triangle15 --start a1 --start a4,d4"))
        Select(self.find(".start select")).select_by_visible_text("a4+d4")
        self.assertEqual(self.holes(".start .chosen"), ["a4", "d4"])
        self.assertIn("a4+d4 →", self.find(".outcome .heading").text)

    def test_counts_sort_exactly(self):
        analysis = json.loads(json.dumps(self.triangle))
        solvable = [pair for start in analysis["starts"] for pair in start["finishes"] if pair["verdict"] == "solvable"]
        for index, pair in enumerate(solvable):
            pair["solutions"] = str(2**70 + index * 7 % len(solvable))
        self.open(analysis)
        column = self.each(".pairs th").index("Solutions") + 1
        for descending in (False, True):
            self.find(f".pairs th:nth-child({column}) button").click()
            counts = [int(text.replace(",", "")) for text in self.each(f".pairs td:nth-child({column})")]
            self.assertGreater(len(set(counts)), 10)
            self.assertEqual(counts, sorted(counts, reverse=descending))

    def test_a_name_stays_text_and_boards_stay_apart(self):
        name = "</script><img src=x onerror=console.error(1)>"
        renamed = {**self.triangle, "board": {**self.triangle["board"], "name": name}}
        other = analyze("triangle10")
        self.open(renamed, {**other, "board": {**other["board"], "name": name}})
        self.assertEqual(self.each("#comparison td:first-child"), [name, f"{name} (2)"])
        self.find("#board-2 .start [data-hole=a3]").click()
        self.assertNotEqual(self.holes("#board-1 .start .chosen"), ["a3"])
        self.assertEqual(self.holes("#board-2 .start .chosen"), ["a3"])

    def test_a_phone_does_not_scroll_sideways(self):
        self.open(self.triangle, analyze("triangle120 --start a1 --time-limit 1s"), width=360)
        self.assertEqual(self.each("html", "node.scrollWidth - node.clientWidth"), [0])
        self.open(atlas("english"), atlas("french"), width=390)
        self.assertEqual(
            set(self.each("html, section:not(.by-pegs) .scroll", "node.scrollWidth - node.clientWidth")), {0}
        )

    def test_the_focus_stays_in_sight_on_a_phone(self):
        self.open(self.triangle, width=390)
        self.find(".pairs tbody tr:last-child button").send_keys(Keys.ENTER)
        (box,) = self.each(":focus", "node.getBoundingClientRect()")
        self.assertTrue(0 <= box["top"] < box["bottom"] <= 900, box)
        self.assertIn("→", self.find(":focus").text)

    def test_tables_and_boards_show_without_scripts(self):
        self.open(self.triangle, scripts=False)
        for selector in (".start .board", ".gallery svg", ".pairs table", ".chart", ".levels table", ".evidence"):
            self.assertTrue(self.find(selector).is_displayed(), selector)
        controls = self.browser.find_elements(By.CSS_SELECTOR, "button, select, input")
        self.assertFalse(any(control.is_displayed() for control in controls))
        self.open(*map(analyze, ("3x3", "3x4", "4x4")), self.triangle, scripts=False)
        self.find("#board-4 summary").click()
        self.assertTrue(self.find("#board-4 .pairs table").is_displayed())
