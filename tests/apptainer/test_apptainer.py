"""An ordinary user's jobs on a cluster that has Apptainer and no pyxis."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
LAB = HERE.parent / "lab/slurm-lab"
SITE = Path(os.environ["SITE"])
USER = 7700


class ApptainerCluster(unittest.TestCase):
    def setUp(self):
        self.lab = Path(tempfile.mkdtemp(dir=SITE))
        self.lab.chmod(0o755)
        subprocess.run([LAB, "up", self.lab, "2", "0"], env=os.environ | {"SLURM_LAB_PYXIS": "no"}, check=True)
        self.addCleanup(subprocess.run, [LAB, "down", self.lab], check=True)
        self.work, self.scratch = self.lab / "my work", self.lab / "scratch"
        for folder in self.work, self.scratch, self.lab / "home":
            folder.mkdir()
            shutil.chown(folder, USER, USER)
        self.succeed("init")
        (self.work / "recipe.yaml").write_text(self.succeed("example", "llamacpp-cpu"))

    def srtctl(self, *words):
        user = ["setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups"]
        variables = {"PATH": f"{SITE}/software/bin:/usr/bin", "HOME": "/run/lab/home", "USER": "user"}
        return subprocess.run(
            [LAB, "run", self.lab, "--", *user, "srtctl", *map(str, words)],
            cwd=self.work,
            env=variables | {"APPTAINER_TMPDIR": str(self.scratch), "APPTAINER_NOHTTPS": "true"},
            capture_output=True,
            text=True,
            timeout=300,
        )

    def succeed(self, *words):
        outcome = self.srtctl(*words)
        self.assertEqual(outcome.returncode, 0, outcome.stdout + outcome.stderr)
        return outcome.stdout

    def apply(self, *edits):
        """The words that submit the llama.cpp example with these edits."""
        edits = (f"model.path={SITE}/tiny.gguf", f"model.container={SITE}/llama.sqsh", *edits)
        return ["apply", "--wait", "-f", "recipe.yaml", *(f"--set={edit}" for edit in edits)]

    def use_custom_benchmark(self, command, **keys):
        recipe = self.work / "recipe.yaml"
        server = recipe.read_text().partition("\nbenchmark:")[0]
        recipe.write_text(f"{server}\nbenchmark: {json.dumps({'type': 'custom', 'command': command, **keys})}\n")

    def read(self, name):
        return (self.work / "outputs" / name).read_text()

    def assert_nothing_is_left(self):
        """The srun also waits for the job's steps to end, because it needs both nodes for itself."""
        look = "grep -lsz ^APPTAINER_CONTAINER= /proc/[0-9]*/environ | sed s/environ/comm/ | xargs -r cat"
        on_nodes = [LAB, "run", self.lab, "--", "srun", "--nodes=2", "--exclusive", "sh", "-c", look]
        self.assertEqual(subprocess.check_output(on_nodes, text=True), "")
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_llama_cpp_is_measured_from_apply_to_a_verified_bundle(self):
        self.assertIn("container_runtime: apptainer", (self.work / "srtslurm.yaml").read_text())
        self.assertRegex(self.succeed("doctor"), r"ok +Apptainer")
        self.assertIn("containers: starting them took", self.succeed(*self.apply()))
        job = json.loads(self.succeed("report", "outputs", "--json"))["jobs"][0]
        self.assertEqual((job["status"], job["simulated"]), ("completed", False))
        self.assertEqual([point["valid"] for point in job["points"]], [True, True])
        self.assertGreater(job["points"][0]["output_tokens_per_second"], 0)
        (bundle,) = (self.work / "outputs").glob("*/bundle.tar.zst")
        self.succeed("bundle", "verify", bundle)
        self.assertEqual(bundle.stat().st_uid, USER)
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_a_serving_container_is_entered_and_its_kernels_are_kept(self):
        self.use_custom_benchmark("until [ -e /logs/enough ]; do sleep 0.1; done")
        in_worker = ["--step", "agg-0", "--", "sh", "-c"]
        for job, expected in ((1, "yes\n"), (2, "yes\nkernel\n")):
            self.succeed(*(word for word in self.apply() if word != "--wait"))
            deadline = time.monotonic() + 120
            while "url:" not in self.succeed("status", job):
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.2)
            look = 'echo "$FROM_THE_IMAGE"; mkdir -p "$TRITON_CACHE_DIR"; ls "$TRITON_CACHE_DIR"'
            self.assertEqual(self.succeed("exec", job, *in_worker, look), expected)
            self.succeed("exec", job, *in_worker, 'touch "$TRITON_CACHE_DIR/kernel" /logs/enough')
            self.assertIn("kernel cache: " + ("cold" if job == 1 else "warm"), self.succeed("wait", job))
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_a_step_has_the_images_files_a_writable_root_and_srtctl(self):
        command = (
            'touch /usr/lib/installed ~/cache && "$SRTCTL_BIN" window -c 1 -- sleep 1 && . /etc/os-release && '
            'echo "$(id -u) $VERSION_CODENAME $FROM_THE_IMAGE $OWN" >/logs/seen'
        )
        self.use_custom_benchmark(command, container_image=f"{SITE}/debian.sqsh", env={"OWN": "a, $(b)"})
        self.succeed(*self.apply())
        self.assertEqual(self.read("1/logs/seen"), f"{USER} trixie yes a, $(b)\n")
        self.assertFalse((self.lab / "home/cache").exists())
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_a_fault_of_the_image_is_refused_or_blamed_on_the_recipe(self):
        with (SITE / "debian.sqsh").open("rb") as whole:
            (self.work / "cut.sqsh").write_bytes(whole.read(1 << 20))
        self.assertIn("is cut short", self.srtctl(*self.apply("model.container=./cut.sqsh")).stderr)
        no_shell = ["mksquashfs", SITE / "tiny.gguf", self.work / "bare.sqsh", "-quiet", "-no-progress"]
        subprocess.run(no_shell, check=True)
        cases = [
            (["model.container=./cut.sqsh"], "File system corruption detected"),
            (["model.container=./bare.sqsh"], '"bash": executable file not found'),
            ([f"model.container={SITE}/debian.sqsh", "srun_options.container-workdir=/nowhere"], "/nowhere"),
        ]
        for job, (edits, reason) in enumerate(cases, 1):
            with self.subTest(edits):
                self.assertEqual(self.srtctl(*self.apply(*edits), "--no-preflight").returncode, 1)
                cause = json.loads(self.read(f"{job}/verdict.json"))["cause"]
                self.assertEqual(cause["retry"], "never", cause)
                self.assertIn(reason, cause["evidence"], cause)
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_a_job_that_is_cancelled_while_its_image_is_unpacked_leaves_nothing(self):
        self.succeed(*(word for word in self.apply() if word != "--wait"))
        deadline = time.monotonic() + 60
        # If the user may use FUSE, the image is not unpacked, and the folder holds only the overlay.
        written = (
            "*/overlay" if Path("/dev/fuse").exists() and Path("/dev/fuse").stat().st_mode & 2 else "*/rootfs-*/*/usr"
        )
        while not any(self.scratch.glob(written)):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
        self.succeed("cancel", 1)
        self.assertIn("cancelled", self.srtctl("wait", 1).stdout)
        self.assert_nothing_is_left()

    def test_a_program_that_goes_on_writing_after_its_step_leaves_nothing(self):
        writer = 'trap "" TERM; for ((n = 0; ; n++)); do : >/opt/file-$((n % 1000)); done'
        command = f"(setsid bash -c '{writer}' &>/dev/null &); until [ -e /opt/file-999 ]; do sleep 0.1; done"
        self.use_custom_benchmark(command, container_image=f"{SITE}/debian.sqsh")
        self.succeed(*self.apply())
        self.assert_nothing_is_left()

    def test_the_image_cache_pulls_an_image_before_the_job(self):
        serve = [LAB, "run", self.lab, "--", sys.executable, HERE / "registry.py", "5000", SITE / "debian.tar"]
        registry = subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(registry.communicate)
        self.addCleanup(subprocess.run, [LAB, "down", self.lab], check=True)
        self.assertEqual(registry.stdout.readline(), b"listening\n")
        with (self.work / "srtslurm.yaml").open("a") as cluster_file:
            cluster_file.write("image_cache: {dir: images}\n")
        self.use_custom_benchmark("echo $FROM_THE_IMAGE >/logs/seen")
        image = "benchmark.container_image=localhost:5000/team/debian"
        self.assertIn("check its name and tag", self.srtctl(*self.apply(f"{image}:2")).stderr)
        # The nodes cannot reach the login node's loopback address, so they must have used the file.
        self.succeed(*self.apply(f"{image}:1"))
        self.assertEqual(self.read("1/logs/seen"), "the registry's\n")
        self.assertEqual(len(list((self.work / "images").glob("*.sif"))), 1)
