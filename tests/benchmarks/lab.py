"""A Slurm lab in a temporary folder, for the benchmarks that need one."""

import contextlib
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SLURM_LAB = ROOT / "tests/lab/slurm-lab"


class Lab:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *command):
        """The standard output of a command on the login node."""
        words = [SLURM_LAB, "run", self.folder / "lab", "--", *command]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def time(self, script):
        """The seconds that a line of shell takes there."""
        start, end = self.run(
            "bash", "-ec", f"echo $EPOCHREALTIME; {{ {script}; }} >/dev/null; echo $EPOCHREALTIME"
        ).split()
        return float(end) - float(start)


@contextlib.contextmanager
def lab_of(nodes):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "srtslurm.yaml").write_text("default_partition: batch\nuse_exclusive_sbatch_directive: true\n")
        subprocess.run([SLURM_LAB, "up", folder / "lab", str(nodes)], check=True, stdout=subprocess.DEVNULL)
        try:
            yield Lab(folder)
        finally:
            subprocess.run([SLURM_LAB, "down", folder / "lab"], check=True)
