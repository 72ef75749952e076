# A real measurement on any Linux machine: llama.cpp serves a GGUF file on the CPU. `llama-server` must be in PATH.
#
#   srtctl example llamacpp-cpu | srtctl run -f - --set model.path=FILE.gguf
schema: 2
name: llamacpp-cpu
model:
  path: model.gguf
  container: llama.cpp  # `srtctl run` uses no image. On a cluster, name one that has `llama-server` in its PATH.
  precision: gguf
resources:
  gpus_per_node: 0
engine:
  type: custom
  command: llama-server --model {model} --alias {served_name} --host {host} --port {port}
  health_path: /health
roles:
  agg:
    nodes: 1
    workers: 1
    args:
      n-gpu-layers: 0
      parallel: 4  # One slot for each concurrent request.
      ctx-size: 2048  # The slots share it.
      no-cache-prompt: true  # A prompt that is found in the cache would not be measured.
benchmark:
  type: sa-bench
  # A GGUF file comes without a Hugging Face tokenizer, so prompts are token ids. Any model has a thousand.
  prompt_mode: ids
  vocab_size: 1000
  isl: 128
  osl: 32
  concurrencies: [1, 4]
  num_prompts_mult: 4
