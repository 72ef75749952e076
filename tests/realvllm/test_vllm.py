"""Jobs whose engine is real vLLM, with a tiny model on a CPU."""

import json
import os
import random
import re
import resource
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import psutil
from support import SRTCTL, eventually, fetch, srtctl
from tiny_tokenizer import save_tiny_tokenizer
from transformers import LlamaConfig, LlamaForCausalLM

ENVIRONMENT = {
    "PYTHONPATH": str(Path(__file__).resolve().parent / "shim"),
    "OMP_NUM_THREADS": "1",
    "VLLM_CPU_KVCACHE_SPACE": "1",
    "VLLM_CPU_OMP_THREADS_BIND": "all",
    "VLLM_NO_USAGE_STATS": "1",
}


def setUpModule():
    # Under this limit vLLM warns of `Too many open files` at every start, which must mislead no verdict.
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, 4096))


class RealVllm(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.model = self.folder / "model"
        self.tokenizer = save_tiny_tokenizer(self.model)
        sizes = {"hidden_size": 128, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
        LlamaForCausalLM(LlamaConfig(vocab_size=len(self.tokenizer), **sizes)).save_pretrained(self.model)

    def start_job(self, *flags):
        args = {"enforce-eager": True, "dtype": "float32", "max-model-len": 2048, "served-model-name": "tiny"}
        recipe = {
            "schema": 2,
            "name": "real-vllm",
            "model": {"path": str(self.model), "container": "vllm/vllm-openai:v0.10.2", "precision": "fp32"},
            "resources": {"gpu_type": "none", "gpus_per_node": 1},
            "engine": {"type": "vllm", "set_visible_devices": True},
            "frontend": {"type": "vllm", "enable_multiple_frontends": False},
            "environment": ENVIRONMENT,
            "roles": {"agg": {"nodes": 1, "workers": 1, "args": args}},
            "benchmark": {"type": "sa-bench", "isl": 64, "osl": 16, "concurrencies": [1, 4], "num_prompts_mult": 4},
        }
        (self.folder / "recipe.yaml").write_text(json.dumps(recipe))
        with open(self.folder / "printed", "w") as printed:
            command = [SRTCTL, "run", "-f", self.folder / "recipe.yaml", "-o", self.folder / "out", *flags]
            self.job = subprocess.Popen(command, stdout=printed, stderr=printed)
        self.addCleanup(self.job.wait)
        self.addCleanup(self.job.terminate)

    def read(self, pattern):
        return "".join(file.read_text() for file in self.folder.glob(pattern))

    def wait_until(self, condition):
        def while_the_job_runs():
            self.assertIsNone(self.job.poll(), self.read("printed"))
            return condition()

        return eventually(while_the_job_runs, 240)

    def url_once_serving(self):
        return self.wait_until(lambda: re.search(r"serving at (\S+)", self.read("printed")))[1]

    def verdict(self, status):
        self.assertEqual(self.job.wait(240), status, self.read("printed"))
        return json.loads(self.read("out/*/verdict.json"))

    def listeners(self):
        """The addresses at which the job's processes listen, as `ss` prints them."""
        family = {str(child.pid) for child in psutil.Process(self.job.pid).children(recursive=True)}
        lines = subprocess.check_output(["ss", "-Hltnp"], text=True).splitlines()
        return {line.split()[3] for line in lines if family & set(re.findall(r"pid=(\d+)", line))}

    def test_a_whole_job_listens_on_loopback_and_gives_valid_points_and_a_bundle(self):
        self.start_job()
        listeners = set()
        while self.job.poll() is None:
            listeners |= self.listeners()
            time.sleep(0.2)
        # Beside the API, PyTorch's rendezvous listens, and it has no setting for its address.
        self.assertGreater(len(listeners), 1)
        for address in listeners:
            self.assertRegex(address, r"^(127\.|\[::1\]|\[::ffff:127\.)|%lo:")
        verdict = self.verdict(0)
        self.assertFalse(verdict["simulated"])
        self.assertEqual(
            [(point["concurrency"], point["valid"]) for point in verdict["points"]], [(1, True), (4, True)]
        )
        self.assertEqual(srtctl("bundle", "verify", *self.folder.glob("out/local-*")).returncode, 0)

    def test_a_flag_that_this_version_lacks_is_foreseen_and_named(self):
        self.start_job("--set", "engine.set_visible_devices=false")
        cause = self.verdict(1)["cause"]
        self.assertIn("vLLM 0.10.2 has no `--device-ids`", self.read("printed"))
        self.assertEqual((cause["kind"], cause["retry"]), ("bad-engine-flag", "never"))
        self.assertIn("--device-ids", cause["evidence"])

    def test_a_failed_start_quotes_the_root_cause_and_not_its_wrapper(self):
        os.truncate(self.model / "model.safetensors", 100_000)
        self.start_job()
        cause = self.verdict(1)["cause"]
        self.assertRegex(self.read("out/*/logs/*agg*.out"), "(?s)Too many open files.*See root cause above")
        self.assertEqual([cause[key] for key in ("phase", "kind", "retry")], ["startup", "step-exited", "never"])
        self.assertIn("SafetensorError: Error while deserializing header", cause["evidence"])

    def test_an_engine_that_is_killed_in_a_point_is_blamed_and_retried(self):
        self.start_job("--set", "benchmark.osl=256", "--set", "benchmark.num_warmup_mult=0")
        url = self.url_once_serving()
        self.wait_until(lambda: self.read("out/*/logs/**/results_concurrency_1_*.json"))
        self.wait_until(lambda: re.search(r"num_requests_running\S* [2-4]", fetch(url + "/metrics")))
        activity = json.loads(self.read("out/*/plan.json"))["activity"]
        for kind in ("request_gauges", "waiting_gauges", "kv_gauges"):
            self.assertRegex(fetch(url + "/metrics"), rf"(?m)^{activity[kind][0]}\{{", "srtctl reads this gauge")
        os.kill(int(re.search(r"EngineCore_DP0 pid=(\d+)", self.read("out/*/logs/*agg*.out"))[1]), signal.SIGKILL)
        verdict = self.verdict(1)
        cause = verdict["cause"]
        self.assertEqual([cause[key] for key in ("step", "kind", "retry")], ["agg-0", "step-exited", "as_is"])
        self.assertIn("EngineCore_DP0 died unexpectedly", cause["evidence"])
        self.assertEqual([point["concurrency"] for point in verdict["points"] if point["valid"]], [1])

    def test_token_counts_equal_those_of_vllms_own_client(self):
        rng = random.Random(0)
        texts = [" ".join(rng.choices(["we", "count", "each", "token"], k=rng.randint(4, 30))) for _ in range(24)]
        pairs = list(zip(texts[::2], texts[1::2]))
        chats = [{"conversations": [{"value": prompt}, {"value": answer}]} for prompt, answer in pairs]
        rows = [{"prompt": prompt, "max_tokens": len(self.tokenizer.encode(answer))} for prompt, answer in pairs]
        (self.folder / "chats.json").write_text(json.dumps(chats))
        (self.folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

        self.start_job("--serve-only")
        url = self.url_once_serving()
        flags = f"--url={url} --model=tiny --dataset={self.folder}/rows.jsonl --concurrencies=4 --num-prompts-mult=3"
        outcome = srtctl("bench", *flags.split(), "-o", self.folder / "ours")
        self.assertEqual(outcome.returncode, 0, outcome)
        flags = (
            f"--base-url={url} --model=tiny --tokenizer=model --dataset-name=sharegpt --dataset-path=chats.json "
            "--num-prompts=12 --max-concurrency=4 --ignore-eos --save-result --result-filename=theirs.json"
        )
        environment = {**os.environ, **ENVIRONMENT, "no_proxy": "*"}
        command = ["vllm", "bench", "serve", *flags.split()]
        outcome = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, timeout=240)
        self.assertEqual(outcome.returncode, 0, outcome)

        keys = ("completed", "total_input_tokens", "total_output_tokens")
        ours, theirs = json.loads(self.read("ours/**/results_*.json")), json.loads(self.read("theirs.json"))
        self.assertEqual([ours[key] for key in keys], [theirs[key] for key in keys])
        self.assertEqual(ours["srtctl"]["server_prompt_tokens"], theirs["total_input_tokens"])
        self.assertEqual(ours["total_output_tokens"], sum(row["max_tokens"] for row in rows))
