# For InferenceX: save this as `.srtctl.yaml` beside `perf-changelog.yaml`. Its rules state what InferenceX's launcher
# keeps in code for its own clusters and models. docs/inferencex.md explains them.
rules:
  # Time limits, for recipes that state none. Of two rules that match, the later wins.
  - when: {cluster: [gb300-nv, h200-dgxc], multinode: true}
    time_limit: "4:00:00"
  - when: {cluster: [gb300-nv, h200-dgxc], multinode: true, agentic: true, model-prefix: dsv4, framework: dynamo-sglang}
    time_limit: "8:00:00"
  - when: {cluster: gb300*, multinode: true, agentic: true, model-prefix: dsv4, framework: dynamo-trt}
    time_limit: "8:00:00"
  - when: {cluster: mi355x-amds, multinode: true}
    time_limit: "1:00:00"

  # Setup scripts, and the components whose versions they install.
  - when: {cluster: gb200*, multinode: true, framework: dynamo-sglang}
    set: {setup_script: install-torchao.sh}
  - when: {script: vllm-router.sh}
    needs: {router: vllm-router}
  - when: {script: vllm-mooncake.sh}
    needs: {kv-offload-backend: mooncake}

  # Evals.
  - when: {cluster: mi355x-amds, multinode: true, eval-only: true}
    unset: [roles.prefill.args.ep-dispatch-algorithm, roles.decode.args.ep-dispatch-algorithm]
  - when: {cluster: gb300*, eval-only: true, agentic: true, model-prefix: dsv4, framework: dynamo-trt}
    set: {frontend.placement.node: head}

  # Golden curves that are not named after their model and method.
  - when: {model-prefix: [dsv4, dsv4dspark, dsv4dsparkprob], method: dspark}
    curve: dsv4-pro-0813-dspark
  - when: {model-prefix: minimaxm3, method: [eagle, nextn]}
    draft_method: eagle3

  # A runner file without `clusters` does not say where the models are. Add a rule like this for each:
  # - when: {cluster: h200*, model-prefix: kimik3, precision: fp4}
  #   checkpoint: /models/Kimi-K3
