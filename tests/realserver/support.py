import json
import os
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SRTCTL = os.environ["SRTCTL"]
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def srtctl(*arguments):
    return subprocess.run([SRTCTL, *map(str, arguments)], capture_output=True, text=True, timeout=240)


def fetch(url, body=None, method=None):
    data = None if body is None else json.dumps(body).encode()
    with DIRECT.open(urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)) as reply:
        return reply.read().decode()


def eventually(condition, seconds=120):
    """The first true value of a condition, which may fail to connect until then."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except OSError:
            pass
        time.sleep(0.05)
    raise TimeoutError(condition)


def start_server(test_class, command, ready_path):
    """Runs a command, in which {port} is filled in, for as long as the class's tests do. Gives its URL."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    words = [str(word).replace("{port}", str(port)) for word in command]
    server = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    test_class.addClassCleanup(server.wait)
    test_class.addClassCleanup(server.kill)
    url = f"http://127.0.0.1:{port}"
    eventually(lambda: fetch(url + ready_path))
    return url
