"""A git repository with a matrix, its recipes and a changelog, and a branch that changes one recipe."""

import subprocess
import time
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "recipes/examples/sglang-dynamo-disagg.yaml"
RECIPES = "benchmarks/multi_node/srt-slurm-recipes"
KEY = """key-{key}:
  image: lmsysorg/sglang:latest
  model: Qwen/Qwen3-8B
  model-prefix: qwen3
  precision: bf16
  framework: dynamo-sglang
  runner: gb200
  multinode: true
  disagg: true
  kv-p2p-transfer: nixl
  scenarios:
    fixed-seq-len:
    - isl: 1024
      osl: 128
      search-space:
"""
ITEM = """      - conc-list: [4, 16, 64]
        prefill:
          num-worker: {size}
          tp: 4
          ep: 1
          dp-attn: false
          additional-settings:
          - "CONFIG_FILE=recipes/{key}/{size}.yaml"
        decode:
          num-worker: {size}
          tp: 4
          ep: 1
          dp-attn: false
"""


def entry(key):
    lines = "".join(
        f'    - "Tune the decode side of key {key}, for a reason that takes a line to tell"\n' for _ in range(4)
    )
    return f"- config-keys:\n    - key-{key}\n  description:\n{lines}  pr-link: XXX\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def make_repository(root, keys):
    """Four recipes and seven changelog entries a key; at 120 keys that is about the size of a large real project."""

    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "gc.auto=0"]
        subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)

    flags = "".join(f"      some-engine-flag-{i}: {i}\n" for i in range(40))
    recipe = EXAMPLE.read_text().replace("      page-size", flags + "      page-size")
    masters = ["", ""]
    for key in range(keys):
        masters[key % 8 > 0] += KEY.format(key=key) + "".join(ITEM.format(key=key, size=size) for size in range(1, 5))
        for size in range(1, 5):
            text = recipe.replace("nodes: 1", f"nodes: {size}").replace("workers: 1", f"workers: {size}")
            write(root / RECIPES / f"{key}/{size}.yaml", text)
    write(root / "configs/amd-master.yaml", masters[0])
    write(root / "configs/nvidia-master.yaml", masters[1])
    write(root / "configs/runners.yaml", "labels: {gb200: [gb200_0]}\n")
    history = "\n".join(entry(i % keys) for i in range(7 * keys))
    write(root / "perf-changelog.yaml", history)
    git("init", "--initial-branch=main")
    git("add", "--all")
    git("commit", "--message=base")
    git("checkout", "-b", "pr")
    write(root / RECIPES / "1/1.yaml", recipe.replace("requests: 256", "requests: 512"))
    write(root / "perf-changelog.yaml", history + "\n" + entry(1))
    # git cannot trust the index about a file written in the same second, and would read the file in every command.
    time.sleep(1.1)
    git("commit", "--all", "--message=change")
