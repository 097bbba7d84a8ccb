"""Package sources on loopback."""

import contextlib
import threading
import zipfile
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer

import rattler


@contextlib.contextmanager
def serving(handler):
    """Gives the server's address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def serving_folder(folder):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    return serving(partial(Quiet, directory=folder))


def conda_mirror(folder):
    """Has the channels in the folder, and passes on what is asked of conda-forge."""
    upstream = rattler.Channel("conda-forge").base_url

    class Mirror(SimpleHTTPRequestHandler):
        def send_head(self):
            if not self.path.startswith("/conda-forge/"):
                return super().send_head()
            self.send_response(307)
            self.send_header("Location", upstream + self.path.removeprefix("/conda-forge/"))
            self.send_header("Content-Length", "0")
            return self.end_headers()

        def log_message(self, *_):
            pass

    return serving(partial(Mirror, directory=folder))


def answering(respond):
    """`respond` is given each request's handler."""
    return serving(
        type(
            "Handler",
            (BaseHTTPRequestHandler,),
            {"do_GET": respond, "do_HEAD": respond, "log_message": print},
        )
    )


def make_wheel(folder, name, version, requires=()):
    stem = f"{name.replace('-', '_')}-{version}"
    needs = "".join(f"Requires-Dist: {requirement}\n" for requirement in requires)
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    contents = {
        f"{name.replace('-', '_')}.py": f"VERSION = '{version}'\n",
        f"{stem}.dist-info/METADATA": metadata + needs,
        f"{stem}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    record = "".join(f"{path},,{len(text)}\n" for path, text in contents.items())
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        for path, text in {
            **contents,
            f"{stem}.dist-info/RECORD": f"{record}{stem}.dist-info/RECORD,,\n",
        }.items():
            wheel.writestr(zipfile.ZipInfo(path), text)
    return folder / f"{stem}-py3-none-any.whl"
