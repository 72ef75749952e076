"""The client against a server that is not ours."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support import HERE, fetch, srtctl, start_server
from tiny_tokenizer import VOCABULARY_SIZE, save_tiny_tokenizer


class LlamaServer(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        model = cls.folder / "tiny.gguf"
        subprocess.run([sys.executable, HERE / "make-tiny-model", model], check=True)
        save_tiny_tokenizer(cls.folder / "tokenizer")
        flags = "--host 127.0.0.1 --port {port} --threads 1 --parallel 4 --ctx-size 4096 --metrics --no-cache-prompt"
        cls.url = start_server(cls, ["llama-server", "--model", model, *flags.split()], "/health")

    def counter(self, name):
        lines = fetch(self.url + "/metrics").splitlines()
        return int(next(float(line.split()[1]) for line in lines if line.startswith(f"llamacpp:{name} ")))

    def bench(self, *flags):
        out = self.folder / self.id()
        common = "--model tiny --isl 200 --osl 24 --concurrencies 4 --num-prompts-mult 5 --num-warmup-mult 0".split()
        outcome = srtctl("bench", "--url", self.url, "-o", out, *common, *flags)
        return outcome, next((json.loads(file.read_text()) for file in out.glob("*/*.json")), None)

    def test_token_counts_equal_the_servers_own(self):
        before = self.counter("prompt_tokens_total"), self.counter("tokens_predicted_total")
        outcome, result = self.bench("--prompt-mode=ids", f"--vocab-size={VOCABULARY_SIZE}", "--range-ratio=1")
        self.assertEqual(outcome.returncode, 0, outcome)
        self.assertEqual((result["completed"], result["total_output_tokens"]), (20, 20 * 24))
        trial_input, trial_output = 200, 10
        self.assertEqual(self.counter("prompt_tokens_total") - before[0], result["total_input_tokens"] + trial_input)
        self.assertEqual(
            self.counter("tokens_predicted_total") - before[1], result["total_output_tokens"] + trial_output
        )

    def test_text_with_the_chat_template_is_the_default(self):
        outcome, result = self.bench("--tokenizer", self.folder / "tokenizer", "--reuse-connections")
        self.assertEqual(outcome.returncode, 0, outcome)
        measurement = result["srtctl"]
        self.assertEqual((measurement["prompt_mode"], measurement["chat_template"]), ("text", True))
        self.assertEqual(result["completed"], 20)
        self.assertAlmostEqual(measurement["server_prompt_tokens"] / result["total_input_tokens"], 1, delta=0.02)

    def test_a_prompt_past_the_context_fails_before_measuring(self):
        outcome, result = self.bench("--prompt-mode=ids", f"--vocab-size={VOCABULARY_SIZE}", "--isl=3000")
        self.assertEqual((outcome.returncode, result), (1, None))
        self.assertIn("context", outcome.stderr)

    def test_a_template_that_cannot_be_had_fails_before_measuring(self):
        save_tiny_tokenizer(self.folder / "plain", template=None)
        outcome, result = self.bench("--tokenizer", self.folder / "plain")
        self.assertEqual((outcome.returncode, result), (1, None))
        self.assertIn("chat template", outcome.stderr)
