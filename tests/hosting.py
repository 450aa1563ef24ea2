"""A stand-in for a static host, on loopback. Each habit of real hosts is a switch."""

import mimetypes
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@dataclass
class Habits:
    """A test may change these while the host runs."""

    folders: bool = True
    """Whether a folder's address gives its index.html. No slash is ever added."""
    headers: dict = field(default_factory=dict)
    missing: str = ""
    """The file that it gives for one that is not there."""
    remembers: bool = False
    """Like a CDN, it answers an address as it did the first time."""
    ranges: bool = True
    breaks: dict = field(default_factory=dict)
    """By a part of an address: whether its next answers "drop" or "stall" a third of the way."""
    go: threading.Event = field(default_factory=threading.Event)
    """Lets a stalled answer go on. One that was to "stall, then drop" ends."""
    asked: list = field(default_factory=list)
    """Each address, with the byte that it was answered from."""


@contextmanager
def static_host(folder, habits=None):
    """Serve a folder, and give its address."""
    habits, remembered = habits or Habits(), {}

    def content_of(address):
        file = folder / urlsplit(address).path.strip("/")
        file = file / "index.html" if file.is_dir() and habits.folders else file
        file = folder / habits.missing if habits.missing and not file.is_file() else file
        return (file.read_bytes(), mimetypes.guess_type(file)[0]) if file.is_file() else None

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            found = content_of(self.path)
            if not (
                found := remembered.setdefault(self.path, found) if habits.remembers else found
            ):
                return self.send_error(404)
            (content, kind), asked = found, re.search(r"\d+", self.headers.get("Range", ""))
            start = int(asked[0]) if asked and habits.ranges else 0
            habits.asked.append((self.path, start))
            self.send_response(206 if start else 200)
            headers = {"Content-Type": kind or "text/plain", "Content-Length": len(content) - start}
            if start:
                headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
            for name, value in (headers | habits.headers).items():
                self.send_header(name, value)
            self.end_headers()
            how = next(
                (w.pop(0) for part, w in habits.breaks.items() if part in self.path and w), ""
            )
            cut = start + len(content) // 3
            with suppress(OSError):
                self.wfile.write(content[start:cut])
                if "stall" in how:
                    habits.go.wait(60)
                if "drop" not in how:
                    self.wfile.write(content[cut:])
            return None

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            habits.go.set()
            server.shutdown()
