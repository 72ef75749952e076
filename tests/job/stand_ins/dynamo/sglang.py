"""Stands in for an engine: it greets NATS, registers in etcd, and answers for its health."""

import os
import signal
import socket
import sys
import urllib.parse

from dynamo import Handler, etcd, flag, serve, tell_what_was_seen


def stop(*_):
    print("stopped by SIGTERM", flush=True)
    sys.exit(0)


class Health(Handler):
    def do_GET(self):
        self.answer("{}")


signal.signal(signal.SIGTERM, stop)
role = flag("--disaggregation-mode")
tell_what_was_seen(role)
nats = urllib.parse.urlparse(os.environ["NATS_SERVER"])
with socket.create_connection((nats.hostname, nats.port)) as connection:
    assert connection.recv(4) == b"INFO"
etcd("put", key=f"workers/{role}/{os.environ['DYN_SYSTEM_PORT']}", value=role)
serve(os.environ["DYN_SYSTEM_PORT"], Health)
