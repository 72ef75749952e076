"""The prompt script with real tokenizers and transformers."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support import ROOT
from tiny_tokenizer import VOCABULARY_SIZE, save_tiny_tokenizer

SHOUTING_TOKENIZER = """
from transformers import PreTrainedTokenizerFast
class Shouting(PreTrainedTokenizerFast):
    def apply_chat_template(self, messages, **options):
        return "HEY " + messages[0]["content"]
"""
SGLANG_ENCODER = """
def encode_messages(messages, thinking_mode, reasoning_effort):
    return f"{thinking_mode}/{reasoning_effort} {messages[-1]['content']}"
"""


class PromptScript(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.tokenizer = save_tiny_tokenizer(self.folder)

    def prepare(self, *flags, **environment):
        script = ROOT / "launchers/container/prepare_prompts.py"
        common = "--tokenizer=. --isl=1024 --osl=1024 --range-ratio=0.8 --output=out 0_4".split()
        environment = {**os.environ, "PYTHONPATH": str(self.folder), **environment}
        subprocess.run([sys.executable, script, *common, *flags], cwd=self.folder, env=environment, check=True)
        prompts = [json.loads(line) for line in (self.folder / "out/0_4.jsonl").read_text().splitlines()]
        return prompts, json.loads((self.folder / "out/0_4.json").read_text())

    def count(self, text):
        return len(self.tokenizer.encode(text, add_special_tokens=False))

    def test_a_prompt_is_a_run_of_ids_cut_to_its_drawn_length(self):
        prompts, index = self.prepare()
        self.assertEqual((index["vocab_size"], index["template_tokens"]), (VOCABULARY_SIZE, 0))
        for prompt, row, length in zip(prompts, index["prompts"], (991, 866, 936, 1011)):
            self.assertEqual(row["tokens"], self.count(prompt))
            self.assertAlmostEqual(row["tokens"], length, delta=5)
            self.assertTrue(prompt.startswith(self.tokenizer.decode(range(row["first_id"], row["first_id"] + 3))))

    def test_an_opening_replaces_the_first_tokens_inside_the_template_and_keeps_the_length(self):
        _, index = self.prepare("--chat-template")
        opening = "".join(index["words"][-4:])
        for line, row in zip((self.folder / "out/0_4.jsonl").read_text().splitlines(), index["prompts"]):
            start = row["opening_start"]
            prompt = json.loads(line[:start] + opening + line[start + row["opening_bytes"] :])
            self.assertTrue(prompt.startswith("[USER] " + opening))
            self.assertAlmostEqual(self.count(prompt), row["tokens"], delta=3)

    def test_the_template_wraps_each_prompt_within_the_input_length(self):
        prompts, index = self.prepare("--chat-template", "--range-ratio=1")
        self.assertEqual(index["template_tokens"], self.count("[USER] a [BOT]") - 1)
        for prompt in prompts:
            self.assertTrue(prompt.startswith("[USER] ") and prompt.endswith(" [BOT]"))
            self.assertAlmostEqual(self.count(prompt), 1024, delta=5)

    def test_a_custom_tokenizer_is_loaded_by_its_class_path(self):
        (self.folder / "mine.py").write_text(SHOUTING_TOKENIZER)
        prompts, _ = self.prepare("--chat-template", "--custom-tokenizer=mine.Shouting")
        self.assertTrue(prompts[0].startswith("HEY "))

    def test_deepseek_v4_is_rendered_by_the_images_sglang(self):
        package = self.folder / "sglang/srt/entrypoints/openai"
        package.mkdir(parents=True)
        (package / "encoding_dsv4.py").write_text(SGLANG_ENCODER)
        prompts, _ = self.prepare(
            "--chat-template",
            "--custom-tokenizer=sa_bench_tokenizers.sglang_deepseek_v4.SGLangDeepseekV4Tokenizer",
            SGLANG_DEFAULT_THINKING="1",
            SGLANG_DSV4_REASONING_EFFORT="max",
        )
        self.assertTrue(prompts[0].startswith("thinking/max "))
