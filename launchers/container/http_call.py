"""http_call.py download URL FILE | post PATH JSON BASE...: what curl would do, in images that have only Python."""

import sys
import urllib.error
import urllib.request
from http import HTTPStatus
from pathlib import Path


def download(url: str, file: str) -> None:
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    urllib.request.urlretrieve(url, file)


def post(path: str, body: str, base: str, *other_bases: str) -> None:
    """Steers a worker inside the cluster, so no proxy applies. A 404 leads to the next base; a failure only warns."""
    request = urllib.request.Request(base + path, body.encode(), {"Content-Type": "application/json"})
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=600) as response:
            print(f"POST {request.full_url}: {response.read(300).decode(errors='replace').strip()}")
    except OSError as error:
        if other_bases and isinstance(error, urllib.error.HTTPError) and error.code == HTTPStatus.NOT_FOUND:
            post(path, body, *other_bases)
        else:
            print(f"warning: POST {request.full_url} failed: {error}", file=sys.stderr)


if __name__ == "__main__":
    if sys.argv[1] == "download":
        download(*sys.argv[2:])
    else:
        post(*sys.argv[2:])
