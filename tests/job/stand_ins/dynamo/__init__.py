"""What the stand-ins for Dynamo's worker and frontend share. They find each other through a real etcd."""

import base64
import http.server
import json
import os
import sys
import urllib.request


def flag(name):
    words = [part for word in sys.argv for part in word.split("=", 1)]
    return words[len(words) - words[::-1].index(name)]


def etcd(verb, **fields):
    body = {name: base64.b64encode(value.encode()).decode() for name, value in fields.items()}
    with urllib.request.urlopen(f"{os.environ['ETCD_ENDPOINTS']}/v3/kv/{verb}", json.dumps(body).encode()) as answer:
        return json.load(answer)


def tell_what_was_seen(name):
    seen = {"argv": sys.argv[1:], "env": dict(os.environ), "model": os.listdir("/model"), "host": os.uname().nodename}
    with open(f"/logs/seen_{name}.json", "w") as file:
        json.dump(seen, file)


class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self, body, content_type="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def serve(port, handler):
    http.server.ThreadingHTTPServer(("0.0.0.0", int(port)), handler).serve_forever()
