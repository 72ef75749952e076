#include "srtctl/base/expansion.hpp"
#include "srtctl/compile/benchmarks/benchmark.hpp"

namespace srtctl::compile {
namespace {

constexpr std::string_view kEvalVariables =
    "RUN_EVAL EVAL_ONLY IS_MULTINODE FRAMEWORK PRECISION MODEL_PREFIX RUNNER_TYPE RESULT_FILENAME SPEC_DECODING ISL "
    "OSL "
    "MODEL MODEL_PATH MAX_MODEL_LEN EVAL_MAX_MODEL_LEN PREFILL_TP PREFILL_EP PREFILL_DP_ATTN PREFILL_NUM_WORKERS "
    "DECODE_TP DECODE_EP DECODE_DP_ATTN DECODE_NUM_WORKERS EVAL_CONC";

}  // namespace

plan::Step eval_step(const Job& job) {
  const recipe::Recipe& recipe = job.recipe;
  // On the API's own node, since InferenceX's eval calls localhost.
  plan::Step step = job.container_step("eval", plan::StepKind::benchmark, "eval", job.api_node);
  step.srun_options = recipe.srun_options;
  step.echo_log = recipe.benchmark.stream_output;
  std::vector<std::string_view> names = split(kEvalVariables, ' ');
  names.insert(names.end(), recipe.post_eval.passthrough_env.begin(), recipe.post_eval.passthrough_env.end());
  for (const std::string_view name : names) {
    if (std::string value = job.variables.get(name); !value.empty()) step.env[name] = std::move(value);
  }
  step.env["MODEL_NAME"] = job.served_model;
  if (const auto& points = recipe.benchmark.concurrencies.values; !points.empty()) {
    step.env.set_default("EVAL_CONC", std::to_string(std::ranges::max(points)));
  }
  const TextMap values{{"endpoint", fmt::format("http://localhost:{}", kPublicPort)},
                       {"infmax_workspace", "/infmax-workspace"}};
  const Words built_in{"bash", runtime_file("run-lm-eval.sh"), "{infmax_workspace}", std::to_string(kPublicPort),
                       "/logs/eval_results"};
  for (const std::string& word : recipe.post_eval.command.empty() ? built_in : recipe.post_eval.command) {
    step.argv.push_back(fill_placeholders(word, values));
  }
  return step;
}

}  // namespace srtctl::compile
