"""http_call.py download URL FILE | post URL JSON: what curl would do, in images that have only Python."""

import sys
import urllib.request
from pathlib import Path


def download(url: str, file: str) -> None:
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    urllib.request.urlretrieve(url, file)


def post(url: str, body: str) -> None:
    """Steers a worker inside the cluster, so no proxy applies; a failure only warns."""
    request = urllib.request.Request(url, body.encode(), {"Content-Type": "application/json"})
    try:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=600).close()
    except OSError as error:
        print(f"warning: POST {url} failed: {error}", file=sys.stderr)


if __name__ == "__main__":
    {"download": download, "post": post}[sys.argv[1]](sys.argv[2], sys.argv[3])
