#!/bin/sh
# Installs the browsers and the database server that the tests drive, where apt can.
set -eu

has() { command -v "$1" >/dev/null; }

missing=""
has chromium || has chromium-browser || has google-chrome || missing="$missing chromium"
has firefox-esr || has firefox || missing="$missing firefox-esr"
has pg_ctl || ls /usr/lib/postgresql/*/bin/pg_ctl >/dev/null 2>&1 || missing="$missing postgresql"
[ -n "$missing" ] || exit 0

sudo=""
[ "$(id -u)" = 0 ] || sudo="sudo -n"
echo "The tests need:$missing"
# shellcheck disable=SC2086
if has apt-get && $sudo apt-get update -qq &&
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
then
    exit 0
fi
echo "Install them to run every test. The tests that need them will be skipped." >&2
[ -z "${CI:-}" ]
