"""A reverse proxy that serves Hamlet under /filter/, and can be slow or down."""

import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PREFIX = "/filter/"


class PrefixProxy(ThreadingHTTPServer):
    """Until `release` is set, it withholds the last line of each reply whose path starts with
    `delayed_path`. While `is_down` is true, it closes connections without a reply."""

    def __init__(self, upstream: str) -> None:
        super().__init__(("127.0.0.1", 0), ProxyHandler)
        self.upstream = upstream
        self.url = f"http://127.0.0.1:{self.server_port}{PREFIX}"
        self.delayed_path = "v1/train"
        self.is_down = False
        self.release = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,)).start()

    def stop(self) -> None:
        self.release.set()
        self.shutdown()
        self.server_close()


class ProxyHandler(BaseHTTPRequestHandler):
    server: PrefixProxy

    def do_GET(self) -> None:
        if not self.path.startswith(PREFIX):
            return self.send_error(404)
        body = self.rfile.read(int(self.headers["Content-Length"] or 0)) or None
        if self.server.is_down:
            return
        url = self.server.upstream + self.path.removeprefix(PREFIX)
        with urllib.request.urlopen(urllib.request.Request(url, body, dict(self.headers))) as reply:
            self.send_response(reply.status)
            for name in ("Content-Type", "Content-Security-Policy", "X-Content-Type-Options"):
                self.send_header(name, reply.headers.get(name, ""))
            self.end_headers()
            *lines, last = reply.readlines()
        self.wfile.write(b"".join(lines))
        if self.path.startswith(PREFIX + self.server.delayed_path):
            self.server.release.wait()
        self.wfile.write(last)

    do_POST = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass
