"""The forum's process. It prints its port, then mirrors each model that arrives on stdin."""

import pickle
import sys
import threading
from pathlib import Path
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 128


class Handler(WSGIRequestHandler):
    def get_environ(self):
        with Path("requests.log").open("a") as log:
            print(self.path, file=log)
        return super().get_environ()

    def log_message(self, *_):
        pass


def main(host):
    application = StaticFilesHandler(get_wsgi_application())
    call_command("migrate", verbosity=0)
    from tests.support.machina.mirror import Mirror  # Models need Django to be set up.

    mirror = Mirror()
    server = make_server(host, 0, application, Server, Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    # The end of stdin ends the process, so that it cannot outlive a killed test run.
    while sys.stdin.buffer.peek():
        mirror.update(*pickle.load(sys.stdin.buffer))
        print("mirrored", flush=True)


main(*sys.argv[1:])
