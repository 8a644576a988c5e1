#!/bin/sh
# Tests the HTML report in Chromium and Firefox. On Debian it installs the browsers and their drivers if they are missing.
#
# Usage: scripts/test-browser.sh BINARY [PATTERN]
# PATTERN picks the tests whose names contain it. PYTHON names a Python that has Selenium; the default is Debian's.
set -eu

if [ $# -lt 1 ] || ! PEGSOL=$(command -v "$1"); then
    echo "usage: $0 BINARY [PATTERN], where BINARY is a built pegsol" >&2
    exit 2
fi
export PEGSOL
python=${PYTHON:-/usr/bin/python3}

if ! { command -v chromium && command -v chromedriver && { command -v firefox-esr || command -v firefox; } &&
    "$python" -c 'import ensurepip, selenium'; } >/dev/null 2>&1; then
    if ! command -v apt-get >/dev/null; then
        echo "$0: put chromium, chromedriver and firefox on PATH, and install Selenium for $python" >&2
        exit 2
    fi
    as_root() { if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi; }
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        chromium chromium-driver firefox-esr python3-selenium python3-venv
fi

# Firefox's driver is not in Debian.
root=$(dirname "$0")/..
venv=$root/target/browser
if ! "$venv/bin/python" -c 'import marionette_driver, selenium' 2>/dev/null; then
    "$python" -m venv --system-site-packages "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check 'marionette-driver==3.7.1'
fi

# The driver leaves a socket unclosed each time it asks whether Firefox has started.
exec "$venv/bin/python" -B -W ignore::ResourceWarning -m unittest discover \
    --start-directory "$root/crates/cli/tests/browser" -k "${2:-test_}"
