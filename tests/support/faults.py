"""A proxy on loopback that spoils a share of another server's responses."""

import random
import socket
import struct
import threading
import time
from collections import Counter
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

FAULTS = ("5xx", "429", "reset", "stall", "truncation")


class FaultProxy(ThreadingHTTPServer):
    """The faults follow from the seed and the order of the requests. `share` may be changed."""

    def __init__(self, url, *, seed, share=0.2, pause=1):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = urlsplit(url).netloc
        self.url = url.replace(self.upstream, f"127.0.0.1:{self.server_port}")
        self.share, self.pause = share, pause
        self.spoilt = Counter()
        self.too_soon = []
        """Requests that came during a Retry-After."""
        self.chance = random.Random(seed)
        self.paused_until = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """The crawler hangs up on a stall."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        proxy = self.server
        if time.monotonic() < proxy.paused_until:
            proxy.too_soon.append(self.path)
        if proxy.chance.random() >= proxy.share:
            self._send(*self._ask())
            return
        fault = proxy.chance.choice(FAULTS)
        proxy.spoilt[fault] += 1
        getattr(self, f"_spoil_by_{fault}")()

    def _spoil_by_5xx(self):
        self._send(self.server.chance.choice((500, 502, 503, 504)), [], b"Oops")

    def _spoil_by_429(self):
        self.server.paused_until = time.monotonic() + self.server.pause
        self._send(429, [("Retry-After", self.server.pause)], b"")

    def _spoil_by_reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close_connection = True

    def _spoil_by_stall(self):
        self.connection.settimeout(60)
        self.rfile.read(1)
        self.close_connection = True

    def _spoil_by_truncation(self):
        """Half of the time the length is honest about the cut, so only the page shows it."""
        status, headers, body = self._ask()
        chance = self.server.chance
        cut = body[: int(len(body) * chance.random())]
        honest = chance.random() < 0.5 and self.path != "/robots.txt"
        self._send(status, headers, cut, len(cut if honest else body))
        self.close_connection = True

    def _ask(self):
        upstream = HTTPConnection(self.server.upstream, timeout=60)
        try:
            upstream.request("GET", self.path, headers=dict(self.headers))
            response = upstream.getresponse()
            headers = [pair for pair in response.getheaders() if pair[0] != "Content-Length"]
            return response.status, headers, response.read()
        finally:
            upstream.close()

    def _send(self, status, headers, body, length=None):
        self.send_response_only(status)
        for name, value in (*headers, ("Content-Length", len(body) if length is None else length)):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
