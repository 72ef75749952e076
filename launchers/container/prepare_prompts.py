"""Turns sa-bench's runs of token ids into text prompts, with the model's own tokenizer.

For each SEED_COUNT it writes SEED_COUNT.jsonl, a prompt a line, and the index SEED_COUNT.json. The client makes the
same draws, and checks them against the index. So that no server gets a prompt twice, the client may replace the first
tokens of a prompt with words of one token each. The index has such words, and the place of those tokens in each line.
"""

from __future__ import annotations

import argparse
import importlib
import json
import multiprocessing
import os
import string
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, Callable

MOST_PROCESSES = 32
PROMPTS_PER_ROUND = 2048
OPENING_TOKENS = 4
MOST_WORDS = 4096
FEWEST_WORDS = 64
Template = Callable[[str], str]


def imported(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)


def conversation(text: str) -> list[dict[str, str]]:
    return [{"role": "user", "content": text}]


def tokenizer_from_json(path: str) -> Any:
    """For models whose configuration the image's transformers does not know."""
    return imported("transformers", "PreTrainedTokenizerFast").from_pretrained(path)


def sglang_deepseek_v4_template() -> Template:
    """DeepSeek-V4 has no Jinja template; SGLang renders its conversations in code."""
    encode = imported("sglang.srt.entrypoints.openai.encoding_dsv4", "encode_messages")
    thinks = os.environ.get("SGLANG_DEFAULT_THINKING", "").lower() in ("1", "true", "yes", "y")
    effort = os.environ.get("SGLANG_DSV4_REASONING_EFFORT")
    options = {
        "thinking_mode": "thinking" if thinks else "chat",
        "reasoning_effort": effort if effort in ("high", "max") else None,
    }
    return lambda text: str(encode([{"role": "system", "content": ""}, *conversation(text)], **options))


def load_tokenizer(path: str, custom: str) -> Any:
    name = custom.rpartition(".")[2]
    if name in ("glm_moe_dsa", "SGLangDeepseekV4Tokenizer"):
        return tokenizer_from_json(path)
    if name in ("deepseek_v4", "VLLMDeepseekV4Tokenizer"):
        custom = "vllm.tokenizers.deepseek_v4.DeepseekV4Tokenizer"
    module, _, name = (custom or "transformers.AutoTokenizer").rpartition(".")
    if not module:
        sys.exit(f"error: the custom tokenizer `{custom}` is not a class path such as package.module.Class")
    return imported(module, name).from_pretrained(path, trust_remote_code=True)


def load_template(tokenizer: Any, custom: str) -> Template:
    if custom.endswith("SGLangDeepseekV4Tokenizer"):
        return sglang_deepseek_v4_template()
    return lambda text: str(
        tokenizer.apply_chat_template(conversation(text), add_generation_prompt=True, tokenize=False)
    )


class PromptMaker:
    def __init__(self, options: argparse.Namespace) -> None:
        self.tokenizer = load_tokenizer(options.tokenizer, options.custom_tokenizer)
        self.vocab_size = int(self.tokenizer.vocab_size)
        self.template = load_template(self.tokenizer, options.custom_tokenizer) if options.chat_template else None
        self.template_tokens = len(self.encode(self.template("a"))) - 1 if self.template else 0
        self.lead = len(os.path.commonprefix([self.template("a"), self.template("b")])) if self.template else 0

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def one_token_words(self) -> list[str]:
        words: dict[str, None] = {}
        alone = len(self.encode("a"))
        for token in range(self.vocab_size):
            word = " " + str(self.tokenizer.decode([token])).strip()
            if word.isascii() and word[1:].isalpha() and len(self.encode("a" + word)) == alone + 1:
                words[word] = None
            if len(words) == MOST_WORDS:
                break
        # In a vocabulary without words, each letter is a token.
        return list(words) if len(words) >= FEWEST_WORDS else list(string.ascii_letters + string.digits)

    def make(self, first_id: int, length: int) -> tuple[str, int]:
        """The prompt, and the characters that its first tokens take after the template's lead."""
        # Tokens merge when their text is encoded again, so the templated form starts from a longer run.
        run = int(1.5 * length) if self.template else length
        ids = [(first_id + step) % self.vocab_size for step in range(run)]
        tokens = self.encode(self.tokenizer.decode(ids))[:length]
        text = str(self.tokenizer.decode(tokens))
        opening = min(len(self.tokenizer.decode(tokens[:OPENING_TOKENS])), len(text.strip()))
        return self.template(text) if self.template else text, opening


# This is global so that the pool's processes inherit it. A tokenizer cannot always be pickled.
maker: PromptMaker


def line_and_row(first_id: int, length: int) -> tuple[bytes, dict[str, int]]:
    text, opening = maker.make(first_id, length)
    line = json.dumps(text).encode() + b"\n"
    return line, {
        "first_id": first_id,
        "tokens": len(maker.encode(text)),
        "bytes": len(line),
        "opening_start": len(json.dumps(text[: maker.lead])) - 1,
        "opening_bytes": len(json.dumps(text[maker.lead : maker.lead + opening])) - 2,
    }


def draw(options: argparse.Namespace, seed: int, count: int) -> tuple[list[int], list[int]]:
    """The first id and the length of each prompt."""
    random = imported("numpy.random", "RandomState")(seed)

    def lengths(upper: int) -> list[int]:
        lower = 1 if upper == 1 else int(upper * options.range_ratio)
        return [max(int(length), 1) for length in random.randint(lower, upper + 1, size=count)]

    inputs = lengths(options.isl - maker.template_tokens)
    lengths(options.osl)
    offsets = random.randint(0, maker.vocab_size, size=count)
    return [(int(offset) + index) % maker.vocab_size for index, offset in enumerate(offsets)], inputs


def write_selection(options: argparse.Namespace, selection: str, words: list[str], pool: ProcessPoolExecutor) -> None:
    seed, count = map(int, selection.split("_"))
    first_ids, lengths = draw(options, seed, count)
    rows: list[dict[str, int]] = []
    with open(options.output / f"{selection}.jsonl", "wb") as texts:
        for start in range(0, count, PROMPTS_PER_ROUND):
            part = slice(start, start + PROMPTS_PER_ROUND)
            for line, row in pool.map(line_and_row, first_ids[part], lengths[part], chunksize=8):
                texts.write(line)
                rows.append(row)
            print(f"prompts {selection}: {len(rows)} of {count}", flush=True)
    index = {"vocab_size": maker.vocab_size, "template_tokens": maker.template_tokens, "words": words, "prompts": rows}
    (options.output / f"{selection}.json").write_text(json.dumps(index))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokenizer", required=True)
    parser.add_argument("--custom-tokenizer", default="")
    parser.add_argument("--chat-template", action="store_true")
    parser.add_argument("--isl", type=int, required=True)
    parser.add_argument("--osl", type=int, required=True)
    parser.add_argument("--range-ratio", type=float, required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("selections", nargs="+", metavar="SEED_COUNT")
    return parser.parse_args()


def main() -> None:
    global maker
    options = parse_options()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    maker = PromptMaker(options)
    if options.isl <= maker.template_tokens:
        sys.exit(f"error: the chat template takes {maker.template_tokens} tokens, which leaves none of {options.isl}")
    options.output.mkdir(parents=True, exist_ok=True)
    words = maker.one_token_words()
    processes = min(len(os.sched_getaffinity(0)), MOST_PROCESSES)
    with ProcessPoolExecutor(processes, multiprocessing.get_context("fork")) as pool:
        for selection in options.selections:
            write_selection(options, selection, words, pool)


if __name__ == "__main__":
    main()
