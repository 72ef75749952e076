"""registry.py PORT LAYER.tar: a registry on the loopback address that has one image, team/debian:1."""

import hashlib
import json
import platform
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

OCI = "application/vnd.oci.image."
ANSWERS = {"/v2/": b"{}"}


def add_blob(kind, content):
    digest = "sha256:" + hashlib.sha256(content).hexdigest()
    ANSWERS[f"/v2/team/debian/blobs/{digest}"] = content
    return {"mediaType": OCI + kind, "digest": digest, "size": len(content)}


def add_image(layer_file):
    layer = add_blob("layer.v1.tar", layer_file.read_bytes())
    config = {
        "architecture": {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()],
        "os": "linux",
        "config": {"Env": ["PATH=/usr/bin:/bin", "FROM_THE_IMAGE=the registry's"]},
        "rootfs": {"type": "layers", "diff_ids": [layer["digest"]]},
    }
    manifest = {
        "schemaVersion": 2,
        "mediaType": OCI + "manifest.v1+json",
        "config": add_blob("config.v1+json", json.dumps(config).encode()),
        "layers": [layer],
    }
    ANSWERS["/v2/team/debian/manifests/1"] = json.dumps(manifest).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = ANSWERS.get(self.path, b'{"errors": [{"code": "MANIFEST_UNKNOWN", "message": "manifest unknown"}]}')
        self.send_response(200 if self.path in ANSWERS else 404)
        self.send_header("Content-Type", OCI + "manifest.v1+json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Docker-Content-Digest", "sha256:" + hashlib.sha256(body).hexdigest())
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def do_HEAD(self):
        self.do_GET()


add_image(Path(sys.argv[2]))
server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
print("listening", flush=True)
server.serve_forever()
