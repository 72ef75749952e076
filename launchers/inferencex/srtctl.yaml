# For InferenceX: save this as `.srtctl.yaml` beside `perf-changelog.yaml`. Its rules state what InferenceX's launcher
# keeps in code for its own clusters and models. docs/inferencex.md explains them.
rules:
  # Time limits, for recipes that state none. Of two rules that match, the later wins.
  - when: {format: earlier, cluster: [gb200*, h100*]}
    time_limit: "6:00:00"
  - when: {cluster: [gb300-nv, h200-dgxc], multinode: true}
    time_limit: "4:00:00"
  - when: {format: later, cluster: [gb300-nv, h200-dgxc], multinode: true, agentic: true, model-prefix: dsv4,
           framework: dynamo-sglang}
    time_limit: "8:00:00"
  - when: {cluster: gb300*, multinode: true, agentic: true, model-prefix: dsv4, framework: dynamo-trt}
    time_limit: "8:00:00"
  - when: {format: later, cluster: mi355x-amds, multinode: true}
    time_limit: "1:00:00"

  # The time that a server has to start. In the later format, every cluster allows 720 attempts without a rule.
  - when: {format: earlier, cluster: b200*}
    set: {health_check.max_attempts: 720}
  - when: {format: earlier, cluster: h200*}
    set: {health_check: {max_attempts: 720, interval_seconds: 10}}

  # Setup scripts, and the components whose versions they install.
  - when: {cluster: gb200*, multinode: true, framework: dynamo-sglang}
    set: {setup_script: install-torchao.sh}
  - when: {script: vllm-router.sh}
    needs: {router: vllm-router}
  - when: {script: vllm-mooncake.sh}
    needs: {kv-offload-backend: mooncake}

  # Evals.
  - when: {cluster: mi355x-amds, multinode: true, run-eval: true}
    unset: [roles.prefill.args.ep-dispatch-algorithm, roles.decode.args.ep-dispatch-algorithm]
  - when: {cluster: gb300*, eval-only: true, agentic: true, model-prefix: dsv4, framework: dynamo-trt}
    set: {frontend.placement.node: head}

  # Golden curves that are not named after their model and method.
  - when: {model-prefix: [dsv4, dsv4dspark, dsv4dsparkprob], method: dspark}
    curve: dsv4-pro-0813-dspark
  - when: {model-prefix: minimaxm3, method: [eagle, nextn]}
    draft_method: eagle3

  # At a fixed acceptance length the answers are wrong, and Kimi's parsers would stop streaming them.
  - when: {model-prefix: kimi*, framework: "*vllm*"}
    unset_args_if_fixed: [enable-auto-tool-choice, tool-call-parser, reasoning-parser]

  # The names under which the clients ask for the model.
  - when: {cluster: gb200*, multinode: true, model-prefix: dsr1, precision: fp4, framework: dynamo-trt}
    variables: {SERVED_MODEL_NAME: deepseek-r1-fp4}
  - when: {cluster: gb200*, multinode: true, model-prefix: dsr1, precision: fp8, framework: dynamo-trt}
    variables: {SERVED_MODEL_NAME: deepseek-r1-fp8}
  - when: {cluster: gb300*, multinode: true, model-prefix: dsr1, precision: fp4}
    variables: {SERVED_MODEL_NAME: deepseek-r1-fp4}
  - when: {cluster: gb300*, multinode: true, model-prefix: dsr1, precision: fp8}
    variables: {SERVED_MODEL_NAME: deepseek-r1-fp8}
  - when: {cluster: gb300*, multinode: true, model-prefix: glm5.2, precision: fp4, framework: dynamo-trt}
    variables: {SERVED_MODEL_NAME: GLM-5.2-NVFP4}
  - when: {cluster: [h100*, h200*], multinode: true, model-prefix: dsr1, precision: fp8, framework: dynamo-trt}
    variables: {SERVED_MODEL_NAME: DeepSeek-R1-0528}

  # Rows that use another of the record's `models.entries` than the one that is named after their model.
  - when: {cluster: b300-dsxe, model: "*/DeepSeek-V4-Pro-0813"}
    model_entry: DeepSeek-V4-Pro-0813
  - when: {cluster: b300-dsxe, model: "*/DeepSeek-V4-Pro-0813", framework: vllm}
    model_entry: DeepSeek-V4-Pro-0813@scratch
  - when: {cluster: gb200-nv, model-prefix: dsr1, precision: fp4, framework: dynamo-sglang}
    model_entry: deepseek-r1-0528-fp4-v2
  - when: {cluster: gb200-nv, model-prefix: dsr1, precision: fp8, framework: dynamo-sglang}
    model_entry: deepseek-r1-0528
  - when: {cluster: gb200-nv, model-prefix: dsv4, framework: dynamo-vllm}
    model_entry: DeepSeek-V4-Pro

  # A runner file without `clusters` does not say where the models are. Add a rule like this for each:
  # - when: {cluster: h200*, model-prefix: kimik3, precision: fp4}
  #   checkpoint: /models/Kimi-K3
