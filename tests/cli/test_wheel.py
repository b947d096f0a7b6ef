import io
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.libraries import write_export
from tests.support.processes import Installation, finished_job, sign_in

CHECKOUT = Path(__file__).parents[2]

# Every Python process of the installation runs this first.
WATCHMAN = f"""
import sys

def watch(event, arguments):
    outgoing = event == "socket.connect" and arguments[1][0] != "127.0.0.1"
    looked_up = event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1"
    sources = {[str(CHECKOUT / name) for name in ("server", "templates", "static", "extension")]}
    if outgoing or looked_up or (event == "open" and str(arguments[0]).startswith(tuple(sources))):
        print("Trespass:", event, arguments, file=sys.stderr)
        raise PermissionError(event)

sys.addaudithook(watch)
"""


def test_the_wheel_works_outside_the_checkout_with_no_download(tmp_path):
    def python(*arguments):
        subprocess.run([sys.executable, "-m", *arguments], check=True, cwd=tmp_path)

    python("build", "--wheel", "--no-isolation", "--outdir", tmp_path, CHECKOUT)
    (wheel,), target = tmp_path.glob("*.whl"), tmp_path / "installed"
    # The dependencies are this environment's; the package itself is found in `target` first.
    python("pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", target, wheel)
    (target / "sitecustomize.py").write_text(WATCHMAN, encoding="utf-8")

    with Installation(tmp_path / "home", PYTHONPATH=str(target)) as installation:
        export = write_export(tmp_path / "in.jsonl", 30, shared=True)
        installation.run("import", export, "--create-users")
        ada = installation.add_user("ada", admin=True)
        server = installation.serve()
        api = f"{server.url}/api"
        ada.post(f"{api}/bookmarks/", json={"url": "https://a.example/", "tag_names": ["tea"]})
        assert finished_job(ada, ada.post(f"{api}/admin/recompute/"))["status"] == "done"
        page = {"url": "https://b.example/", "html": "<title>Notes on tea</title><p>Oolong."}
        for method in ("blend", "cf-text"):
            found = ada.post(f"{api}/suggestions/", json=page | {"method": method}).json()
            assert "tea" in [suggestion["name"] for suggestion in found["results"]]
        for path in ("clusters/", "clusters/?method=resnik", "recommendations/"):
            assert ada.get(f"{api}/{path}").json()["results"]

        browser = sign_in(server, "ada")
        dashboard = browser.get(server.url).text
        assert "Notes on tea" in dashboard
        files = re.findall(r'"(/static/.+?)"', dashboard)
        assert files
        assert all(browser.get(server.url + path).ok for path in files)

        download = browser.get(f"{server.url}/extension/download/firefox")
        assert "manifest.json" in zipfile.ZipFile(io.BytesIO(download.content)).namelist()
    assert "Trespass" not in server.log.read_text(encoding="utf-8")
    assert (target / "folkmark" / "cli" / "sample" / "community.jsonl").is_file()
