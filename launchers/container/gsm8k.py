"""Scores a server on GSM8K through /v1/completions: a few worked examples, then the last number of each answer."""

from __future__ import annotations

import argparse
import json
import re
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MOST_OPEN_REQUESTS = 100
TIMEOUT_SECONDS = 600
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def read_problems(file: Path, count: int) -> list[dict[str, str]]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line][:count]


def last_number(text: str) -> int | None:
    numbers = re.findall(r"\d+", text.replace(",", ""))
    return int(numbers[-1]) if numbers else None


def complete(options: argparse.Namespace, prompt: str) -> tuple[str, int]:
    """The answer and its tokens. A failed request ends the eval, since counting it as wrong would falsify the score."""
    body = {
        "model": options.model,
        "prompt": prompt,
        "temperature": options.temperature,
        "max_tokens": options.max_tokens,
        "stop": ["Question", "Assistant:", "<|separator|>"],
        "seed": 42,
    }
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(options.url + "/v1/completions", json.dumps(body).encode(), headers)
    with DIRECT.open(request, timeout=TIMEOUT_SECONDS) as response:
        reply = json.load(response)
    return reply["choices"][0]["text"], reply["usage"]["completion_tokens"]


def evaluate(options: argparse.Namespace) -> dict[str, float]:
    shots = read_problems(options.data / "train.jsonl", options.num_shots)
    problems = read_problems(options.data / "test.jsonl", options.num_examples)
    examples = "".join(f"Question: {shot['question']}\nAnswer: {shot['answer']}\n\n" for shot in shots)
    prompts = [f"{examples}Question: {problem['question']}\nAnswer:" for problem in problems]

    started = time.monotonic()
    with ThreadPoolExecutor(MOST_OPEN_REQUESTS) as pool:
        replies = list(pool.map(lambda prompt: complete(options, prompt), prompts))
    seconds = time.monotonic() - started

    numbers = [last_number(text) for text, _ in replies]
    right = sum(number == last_number(problem["answer"]) for number, problem in zip(numbers, problems))
    tokens = sum(count for _, count in replies)
    return {
        "accuracy": right / len(problems),
        "invalid_rate": numbers.count(None) / len(problems),
        "latency": seconds,
        "questions_per_second": len(problems) / seconds,
        "total_output_tokens": tokens,
        "tokens_per_second": tokens / seconds,
        "num_questions": len(problems),
        "num_shots": len(shots),
        "max_tokens": options.max_tokens,
        "timestamp": time.time(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ("--url", "--model"):
        parser.add_argument(flag, required=True)
    for flag in ("--data", "--output"):
        parser.add_argument(flag, type=Path, required=True)
    for flag in ("--num-examples", "--max-tokens", "--num-shots", "--repeat"):
        parser.add_argument(flag, type=int, required=True)
    parser.add_argument("--temperature", type=float, required=True)
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    for run in range(1, options.repeat + 1):
        result = evaluate(options)
        (options.output / f"gsm8k_run{run}.json").write_text(json.dumps(result, indent=2) + "\n")
        print(f"run {run}: accuracy {result['accuracy']:.3f} on {result['num_questions']} questions", flush=True)


if __name__ == "__main__":
    main()
