"""What the browser tests share. scripts/test-browser.sh runs them, with PEGSOL naming the binary."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

ROOT = Path(__file__).resolve().parents[4]


def start_chromium(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    for flag in [*flags.split(), "disable-sync", "disable-dev-shm-usage", f"user-data-dir={profile}"]:
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


@contextmanager
def start_firefox(log):
    """Debian has no geckodriver for Selenium, so Firefox is driven by its own protocol, Marionette."""
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    offline = {"network.dns.disabled": True, "network.captive-portal-service.enabled": False}
    offline["network.connectivity-service.enabled"] = False
    firefox = Marionette(bin=str(Path(binary).resolve()), port=0, headless=True, gecko_log=str(log), prefs=offline)
    try:
        firefox.start_session()
        yield firefox
    finally:
        firefox.cleanup()
        # The runner removes its profile when it is dropped, which is too late once Python is shutting down.
        firefox.instance.runner = firefox.instance = None


def pegsol(*arguments, stdin=None):
    ran = subprocess.run([os.environ["PEGSOL"], *arguments], input=stdin, capture_output=True, text=True, check=False)
    assert ran.returncode in (0, 3), ran.stderr
    return ran.stdout


def analyze(line, stdin=None):
    return json.loads(pegsol("analyze", *line.split(), "--format", "json", stdin=stdin))


def atlas(name):
    """An analysis that would take too long to compute here."""
    return json.loads((ROOT / "results" / name / "analysis.json").read_text())


def write_report(page, *analyses):
    files = [page.with_name(f"{index}.json") for index in range(len(analyses))]
    for file, analysis in zip(files, analyses, strict=True):
        file.write_text(json.dumps(analysis))
    pegsol("report", *files, "--output", page)
    return page
