"""A site on a real loopback socket."""

import sys
import threading
from http.server import BaseHTTPRequestHandler
from ipaddress import ip_address
from socketserver import ThreadingTCPServer

from tests.support.forum.front import HANG_UP, Front


class Server(Front):
    """Serves from a background thread for the length of a `with` block.

    Scrapy paces by host and ignores the port, so forums of one crawl want their own `host`.
    `tls` is an ssl.SSLContext.
    """

    def __init__(self, site, host="127.0.0.1", port=0, *, fault=None, tls=None):
        if not ip_address(host).is_loopback:
            raise ValueError(f"{host} is not a loopback address")
        self._http = _Http((host, port), _Handler)
        self._http.front = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.host, self.port = host, self._http.server_address[1]
        super().__init__(site, f"{'https' if tls else 'http'}://{host}:{self.port}", fault)

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()


class _Http(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 256

    def handle_error(self, request, client_address):
        # Tests kill crawls in mid-request.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.front.answer(self.path, self.command, headers, body)
        if response.status == HANG_UP.status:
            self.close_connection = True
            return
        self.send_response_only(response.status)
        for name, value in {"Content-Length": len(response.body), **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(response.body)

    do_HEAD = do_POST = do_GET

    def log_message(self, *_):
        pass
