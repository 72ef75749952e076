"""Jobs that are not simulated: srtctl starts llama.cpp's server and measures it."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support import HERE, srtctl
from tiny_tokenizer import save_tiny_tokenizer

SERVER = "llama-server --model {model}/tiny.gguf --host {host} --port {port} --threads 1 --ctx-size 4096"


class WholeJob(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        save_tiny_tokenizer(self.folder / "model")
        subprocess.run([sys.executable, HERE / "make-tiny-model", self.folder / "model/tiny.gguf"], check=True)

    def run_job(self, **benchmark):
        recipe = {
            "schema": 2,
            "name": "tiny",
            "model": {"path": str(self.folder / "model"), "precision": "fp32"},
            "resources": {"gpus_per_node": 0},
            "engine": {"type": "custom", "command": SERVER},
            "roles": {"agg": {"nodes": 1, "workers": 1}},
            "benchmark": {"type": "sa-bench", "concurrencies": [1, 2], **benchmark},
        }
        (self.folder / "recipe.yaml").write_text(json.dumps(recipe))
        outcome = srtctl("run", "-f", self.folder / "recipe.yaml", "-o", self.folder / "out")
        self.assertTrue((self.folder / "out").exists(), outcome)
        return json.loads(srtctl("report", self.folder / "out", "--json").stdout)["jobs"][0]

    def test_the_laptop_example_measures_a_gguf_file(self):
        recipe, out = self.folder / "recipe.yaml", self.folder / "out"
        recipe.write_text(srtctl("example", "llamacpp-cpu").stdout)
        outcome = srtctl("run", "-f", recipe, "--set", f"model.path={self.folder}/model/tiny.gguf", "-o", out)
        self.assertEqual(outcome.returncode, 0, outcome)
        job = json.loads(srtctl("report", out, "--json").stdout)["jobs"][0]
        self.assertEqual((job["simulated"], job["allocated_gpus"], len(job["points"])), (False, 0, 2))
        for point in job["points"]:
            self.assertTrue(point["valid"])
            self.assertGreater(point["output_tokens_per_second"], 0)
            self.assertIsNone(point["output_tokens_per_second_per_gpu"])

    def test_text_prompts_are_prepared_and_measured(self):
        job = self.run_job(isl=128, osl=16)
        self.assertEqual((job["status"], job["simulated"]), ("completed", False), job["cause"])
        self.assertEqual([point["prompt_mode"] for point in job["points"]], ["text with chat template"] * 2)

    def test_a_data_set_reaches_the_client(self):
        (self.folder / "model/rows.jsonl").write_text('{"prompt": "Why?", "max_tokens": 5}\n' * 20)
        job = self.run_job(dataset_name="custom", dataset_path="/model/rows.jsonl")
        self.assertEqual(job["status"], "completed", job["cause"])
        self.assertEqual(job["points"][1]["prompt_mode"], "dataset")

    def test_a_missing_template_fails_the_job_during_start_up(self):
        (self.folder / "model/chat_template.jinja").unlink()
        cause = self.run_job(isl=128, osl=16)["cause"]
        self.assertEqual((cause["phase"], cause["step"]), ("startup", "benchmark-setup"))
        self.assertIn("chat template", cause["evidence"] + "".join(cause["log_tail"]))
