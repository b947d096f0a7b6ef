"""Other people's clients against a running server."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from aiolinkding import async_get_client


def test_aiolinkding(installation):
    token = installation.add_user("ada").headers["Authorization"].split()[1]
    server = installation.serve("--no-worker")

    async def use():
        client = await async_get_client(server.url, token)
        marks, tags = client.bookmarks, client.tags
        made = await marks.async_create("https://a.example/", title="Tea", tag_names=["green"])
        assert (await marks.async_update(made["id"], notes="Hot"))["title"] == "Tea"
        assert (await marks.async_get_all(query="#green", limit=5))["results"][0]["notes"] == "Hot"
        await marks.async_archive(made["id"])
        assert (await marks.async_get_archived())["count"] == 1
        await marks.async_unarchive(made["id"])
        assert not (await marks.async_get_single(made["id"]))["is_archived"]
        (tag,) = (await tags.async_get_all())["results"]
        assert (await tags.async_get_single(tag["id"]))["name"] == "green"
        assert (await client.user.async_get_profile())["theme"] == "auto"
        await marks.async_delete(made["id"])
        assert (await marks.async_get_all())["count"] == 0

    # The browser tests may have left an event loop running in this thread.
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, use()).result()


def test_schemathesis_finds_no_fault_and_no_undocumented_answer(installation):
    ada = installation.add_user("ada", admin=True)
    server = installation.serve("--no-worker")
    ada.post(f"{server.url}/api/bookmarks/", json={"url": "https://a.example/", "tag_names": ["a"]})
    checks = (
        "not_a_server_error,status_code_conformance,content_type_conformance,"
        "response_schema_conformance,ignored_auth"
    )
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/openapi.json"]
    command += ["--header", f"Authorization: {ada.headers['Authorization']}", "--checks", checks]
    command += ["--phases=examples,coverage,fuzzing", "--max-examples=20", "--seed=1"]
    command += ["--suppress-health-check=all", "--request-timeout=120"]
    done = subprocess.run(command, cwd=installation.folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "passed" in done.stdout
