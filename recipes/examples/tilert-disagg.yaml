# An engine and an image for each role: vLLM reads the prompts, TileRT generates.
schema: 2
name: tilert-disagg
model:
  path: /shared/models/GLM-5
  container: /shared/images/tilert.sqsh
  precision: bf16
resources:
  gpu_type: b200
  gpus_per_node: 8
slurm:
  time_limit: "01:00:00"
frontend:
  type: tilert-router
  enable_multiple_frontends: false
  args:
    model-path: /model
roles:
  prefill:
    engine: vllm
    container: /shared/images/vllm-tilert.sqsh
    nodes: 1
    workers: 1
    args:
      tensor-parallel-size: 8
      return-tokens-as-token-ids: true
      kv-transfer-config:
        kv_connector: TileRTConnector
        kv_connector_module_path: tilert.pd_vllm.prefill_connector
        kv_role: kv_producer
  decode:
    engine: tilert
    nodes: 1
    workers: 1
    args:
      model: glm5
      model-weights-dir: /model/tilert
# The router streams only chat completions, so `sa-bench` cannot measure it. This job serves until it is cancelled.
benchmark:
  type: manual
