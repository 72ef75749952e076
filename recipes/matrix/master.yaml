# What is benchmarked. Each item becomes rows, and each row a job: see docs/matrix.md.
qwen3-8b-bf16-gb200-sglang:
  image: lmsysorg/sglang:v0.5.12
  model: Qwen/Qwen3-8B
  model-prefix: qwen3
  precision: bf16
  framework: sglang
  runner: cluster:gb200-example
  multinode: false
  srt-recipe-dir: qwen3-8b
  scenarios:
    fixed-seq-len:
      - isl: 1024
        osl: 1024
        search-space:
          - {tp: 2, conc-list: [4], srt-recipe: sglang.yaml}
          - {tp: 4, conc-start: 4, conc-end: 8, srt-recipe: sglang.yaml}

qwen3-8b-bf16-gb200-dynamo-sglang:
  image: nvcr.io/nvidia/ai-dynamo/sglang-runtime:1.4.2
  model: Qwen/Qwen3-8B
  model-prefix: qwen3
  precision: bf16
  framework: dynamo-sglang
  runner: cluster:gb200-example
  multinode: true
  disagg: true
  kv-p2p-transfer: nixl
  srt-recipe-dir: qwen3-8b
  scenarios:
    fixed-seq-len:
      - isl: 1024
        osl: 1024
        search-space:
          - conc-list: [4, 16]
            srt-recipe: disagg.yaml:base
            prefill: {num-worker: 1, tp: 4, ep: 1, dp-attn: false}
            decode: {num-worker: 1, tp: 4, ep: 1, dp-attn: false}
          - conc-list: [32]
            srt-recipe: disagg.yaml:override_two_decode
            prefill: {num-worker: 1, tp: 4, ep: 1, dp-attn: false}
            decode: {num-worker: 2, tp: 4, ep: 1, dp-attn: false}
