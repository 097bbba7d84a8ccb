import hashlib

import pytest

from tests.servers import answering
from wslgpu.errors import Problem, UsageError
from wslgpu.stacks.lock import Artifact
from wslgpu.store import download
from wslgpu.store.store import Store

CONTENT = bytes(range(256)) * 12_000
FILE = Artifact("a", "1", "a-1.whl", hashlib.sha256(CONTENT).hexdigest(), len(CONTENT))


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(download.time, "sleep", lambda _: None)


def send(request, body, status=200, length=None):
    request.send_response(status)
    request.send_header("Content-Length", str(length or len(body)))
    request.end_headers()
    request.wfile.write(body)


def fetch(tmp_path, respond, login=""):
    store = Store(tmp_path / "store")
    with answering(respond) as server:
        store.request(FILE, lambda: server.replace("//", f"//{login}"))
        return store.wait(FILE)


def failure(tmp_path, respond, login=""):
    with pytest.raises(Problem) as problem:
        fetch(tmp_path, respond, login)
    assert not Store(tmp_path / "store").path(FILE).exists()
    return problem.value.findings[0]


def test_a_file_is_downloaded_once(tmp_path):
    requests = []
    for _ in range(2):
        path = fetch(tmp_path, lambda request: (requests.append(1), send(request, CONTENT)))
    assert (path.read_bytes(), len(requests)) == (CONTENT, 1)


def test_a_connection_that_keeps_breaking_is_resumed(tmp_path):
    starts = []

    def a_part_at_a_time(request):
        start = int(request.headers.get("Range", "bytes=0-")[6:-1])
        starts.append(start)
        send(request, CONTENT[start:][:400_000], 206 if start else 200, len(CONTENT) - start)

    assert fetch(tmp_path, a_part_at_a_time).read_bytes() == CONTENT
    assert starts == list(range(0, len(CONTENT), 400_000))


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_a_bad_part_from_an_earlier_run_is_overcome(tmp_path, honours_ranges):
    folder = tmp_path / "store" / FILE.sha256
    folder.mkdir(parents=True)
    (folder / ".partial").write_bytes(b"wrong")

    def respond(request):
        resume = honours_ranges and "Range" in request.headers
        send(request, CONTENT[5:] if resume else CONTENT, 206 if resume else 200)

    assert fetch(tmp_path, respond).read_bytes() == CONTENT


def test_a_proxys_login_page_is_recognised(tmp_path):
    found = failure(tmp_path, lambda request: send(request, b"<!doctype html><HTML>Sign in"))
    assert (found.id, "proxy's login" in found.evidence) == ("hash-mismatch", True)


@pytest.mark.parametrize("status", [404, 503])
def test_a_failure_names_the_file_and_not_the_password(tmp_path, status):
    found = failure(tmp_path, lambda request: send(request, b"no", status), login="me:secret@")
    assert found.id == "download-failed"
    assert found.evidence.startswith(f"a-1.whl from 127.0.0.1: HTTP {status}")


def test_a_stalled_download_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "SILENCE", 0.05)
    assert "timed out" in failure(tmp_path, lambda request: request.rfile.read(1)).evidence


def test_a_newer_store_is_not_used(tmp_path):
    (tmp_path / "store.json").write_text('{"format": 2}')
    with pytest.raises(UsageError, match="newer wslgpu"):
        Store(tmp_path)
