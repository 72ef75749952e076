"""Job directories with invented figures, of sizes that would take hours to run. They are marked as simulated."""

import json
import math
import random

START = 1_790_000_000.0
STARTUP = 420
GPUS_PER_NODE = 4


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def make_steps(prefill_nodes, nodes, tag):
    workers = [
        {
            "name": f"prefill-{n}" if n < prefill_nodes else f"decode-0.{n - prefill_nodes}",
            "kind": "worker",
            "role": "prefill" if n < prefill_nodes else "decode",
            "nodes": [f"node{n:02}"],
            "gpus": list(range(GPUS_PER_NODE)),
            "argv": ["serve", "--tag", tag],
        }
        for n in range(nodes)
    ]
    return [{"name": "etcd", "kind": "service"}, {"name": "frontend-0", "kind": "frontend"}, *workers]


def make_events(steps, rng):
    events = [(0, "job_started", "", ""), (0, "phase", "", "node_checks"), (4, "phase", "", "startup")]
    for step in steps:
        ready = rng.uniform(0.6, 1) * STARTUP if step["kind"] == "worker" else rng.uniform(20, 40)
        events += [(4, "step_started", step["name"], ""), (ready, "step_ready", step["name"], "")]
    events.append((STARTUP, "healthy", "", ""))
    keys = ("time", "type", "step", "message")
    return "".join(json.dumps(dict(zip(keys, (START + at, *rest)))) + "\n" for at, *rest in sorted(events))


def make_point(logs, concurrency, span, gpus, speed, knee):
    tpot = (6 + 14 * concurrency / knee) / speed
    ttft = 180 + 900 * (concurrency / knee) ** speed
    output = 1000 * concurrency / (tpot + ttft / 900)
    result = {"max_concurrency": concurrency}
    for metric, median in (("ttft", ttft), ("tpot", tpot), ("itl", 50 * tpot), ("e2el", ttft + 900 * tpot)):
        result |= {f"{name}_{metric}_ms": median * more for name, more in (("median", 1), ("p90", 1.4), ("p99", 2.3))}
    write_json(logs / f"c{concurrency}.json", result)
    window = {
        "schema_version": 1,
        "benchmark_type": "sa-bench",
        "result_path": f"c{concurrency}.json",
        "concurrency": concurrency,
        "benchmark_start_time_unix": START + span[0],
        "benchmark_end_time_unix": START + span[1],
        "duration": float(span[1] - span[0]),
        "clock_source": "head_node_unix_clock",
        "status": "completed",
        "reason": None,
    }
    write_json(logs / f"power/windows/c{concurrency}.json", window)
    watts = gpus * gpu_watts(concurrency)
    return {
        "concurrency": concurrency,
        "valid": True,
        "result": window["result_path"],
        "output_tokens_per_second": output,
        "total_tokens_per_second": 9 * output,
        "median_ttft_ms": ttft,
        "median_tpot_ms": tpot,
        "gpu_watts": watts,
        "joules_per_output_token": watts / output,
    }


def gpu_watts(concurrency):
    return 170 if not concurrency else 260 + 58 * math.log2(concurrency)


def make_power(folder, workers, spans, seconds, gap, hot, rng):
    devices = [(step, gpu) for step in workers for gpu in step["gpus"]]
    expected = [
        {
            "hostname": step["nodes"][0],
            "gpu_index": gpu,
            "assignments": [{"worker_role": step["role"], "worker_index": 0, "worker_process": 0, "het_group": None}],
        }
        for step, gpu in devices
    ]
    write_json(folder / "manifest.json", {"expected_devices": expected})
    rows = ["schema_version,timestamp_unix,scrape_seq,hostname,gpu_index,gpu_uuid,power_w"]
    for second in range(5, seconds):
        watts = gpu_watts(next((c for c, (start, end) in spans.items() if start - 15 <= second <= end), 0))
        for step, gpu in devices:
            if second not in gap or step is not workers[0]:
                host, noisy = step["nodes"][0], watts * rng.uniform(0.93, 1.07)
                rows.append(f"1,{START + second},{second},{host},{gpu},GPU-{host}-{gpu},{noisy:.1f}")
    (folder / "samples.csv").write_text("\n".join(rows) + "\n")
    header = "timestamp_unix,scrape_seq,hostname,gpu_index,sm_clock_mhz,memory_clock_mhz,power_limit_w,temperature_c"
    health = [f"{START + second},{second},{workers[-1]['nodes'][0]},2,1575,4000,1000,89,32,\n" for second in hot]
    (folder / "gpu_health.csv").write_text(f"{header},throttle_reasons,energy_mj\n" + "".join(health))


def make_job(folder, name, nodes, seconds, troubled=False):
    """A troubled job has a gap in its power samples, which spoils a point, and a throttled GPU."""
    rng = random.Random(name)
    steps = make_steps(max(nodes // 3, 1), nodes, name)
    concurrencies = [nodes * 2**n for n in range(8)]
    length = (seconds - STARTUP) // len(concurrencies)
    spans = {c: (STARTUP + n * length + 30, STARTUP + (n + 1) * length - 8) for n, c in enumerate(concurrencies)}
    speed = rng.uniform(0.6, 1.3)
    knee = nodes * rng.uniform(15, 60) / speed**3
    points = [make_point(folder / "logs", c, span, nodes * GPUS_PER_NODE, speed, knee) for c, span in spans.items()]
    gap = hot = range(0)
    verdict = {"format": 1, "status": "completed", "ended_at": START + seconds, "points": points}
    if troubled:
        gap = range(spans[concurrencies[3]][0] + length // 4, spans[concurrencies[3]][0] + length // 2)
        hot = range(spans[concurrencies[7]][0] + length // 4, spans[concurrencies[7]][1])
        hot = [second for second in hot if second % 40 < 35]
        points[3] |= {"valid": False, "reasons": ["sample_gap_exceeded"], "joules_per_output_token": None}
        summary = f"1 point cannot be published: concurrency {concurrencies[3]} (sample_gap_exceeded)"
        cause = {"phase": "benchmark", "kind": "invalid-points", "summary": summary, "retry": "as_is"}
        verdict |= {"status": "failed", "cause": cause}
    plan = {"format": 1, "name": name, "job_id": folder.name, "simulated": True, "nodes": nodes, "steps": steps}
    workload = {"isl": 8192, "osl": 1024, "served_model": "example-model"}
    write_json(folder / "plan.json", plan | {"gpus_per_node": GPUS_PER_NODE, "workload": workload})
    write_json(folder / "verdict.json", verdict)
    (folder / "events.jsonl").write_text(make_events(steps, rng))
    loads = [
        {"time": START + second, "role": role, "waiting": rng.randrange(most), "kv_usage": second / seconds * share}
        for second in range(STARTUP, seconds, 2 if nodes > 2 else 60)
        for role, most, share in (("prefill", 40, 0.2), ("decode", 5, 0.9))
    ]
    (folder / "logs/engine_load.jsonl").write_text("".join(json.dumps(load) + "\n" for load in loads))
    make_power(folder / "logs/power", steps[2:], spans, seconds, gap, hot, rng)
