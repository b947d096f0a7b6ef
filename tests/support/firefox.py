"""Drives Firefox through Marionette: its pages, its own interface and an extension's popup."""

import json
import shutil
import subprocess
from contextlib import contextmanager

from marionette_driver.marionette import Marionette

from tests.support.processes import wait_for
from tests.support.site import Site

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")

# Marionette cannot switch to a popup, but the actor that serves its commands reaches one.
_IN_POPUP = """
    const [script, keys, done] = arguments;
    const popup = "browser.webextension-popup-browser:not(.webextension-preload-browser)";
    const page = document.querySelector(popup)?.browsingContext?.currentWindowGlobal;
    const actor = page?.getActor("MarionetteCommands");
    if (!actor) return done(null);
    const type = (element) => actor.sendKeysToElement(element, keys, { toJSON: () => ({}) });
    actor.executeScript(script, [], {})
        .then((found) => keys ? type(found) : found)
        .then(done, (error) => done({ error: String(error) }));
"""


class Firefox(Marionette):
    def in_interface(self, script, *arguments):
        with self.using_context("chrome"):
            return self.execute_script(script, arguments)

    def in_popup(self, script, keys=""):
        """The script's result in the extension's open popup, or None if there is none."""
        with self.using_context("chrome"):
            result = self.execute_async_script(_IN_POPUP, [script, keys])
        assert not isinstance(result, dict), result
        return result

    def type_in_popup(self, *keys):
        self.in_popup("return document.activeElement", "".join(keys))

    def switch_to_address(self, part):
        """Waits until a tab has loaded it."""

        def found():
            for handle in self.window_handles:
                self.switch_to_window(handle)
                if part in self.get_url():
                    return self.execute_script("return document.readyState") == "complete"
            return False

        wait_for(found, 30)


@contextmanager
def running_firefox(profile):
    """Whatever is not on loopback goes to a proxy that serves nothing, and no name is resolved."""
    with Site() as dead_end:
        preferences = {
            "marionette.port": 0,
            "network.proxy.type": 1,
            "network.proxy.http": "127.0.0.1",
            "network.proxy.http_port": dead_end.port,
            "network.proxy.ssl": "127.0.0.1",
            "network.proxy.ssl_port": dead_end.port,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
            "security.notification_enable_delay": 0,
        }
        profile.mkdir()
        lines = (
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items()
        )
        (profile / "user.js").write_text("".join(lines), encoding="utf-8")
        flags = ["--headless", "--no-remote", "--marionette", "--remote-allow-system-access"]
        process = subprocess.Popen([FIREFOX, *flags, "--profile", profile])
        try:
            port = profile / "MarionetteActivePort"
            firefox = Firefox(port=int(wait_for(lambda: port.exists() and port.read_bytes())))
            firefox.start_session()
            firefox.timeout.implicit = 30
            yield firefox
            firefox.delete_session()
        finally:
            process.terminate()
            process.wait(60)
