#include "srtctl/base/expansion.hpp"
#include "srtctl/compile/benchmarks/commands.hpp"
#include "srtctl/plan/endpoints.hpp"

namespace srtctl::compile {

plan::Step eval_step(const Job& job, const recipe::Benchmark& given) {
  const recipe::Recipe& recipe = job.recipe;
  // The eval runs on the API's node, because InferenceX's eval calls localhost.
  plan::Step step = job.container_step("eval", plan::StepKind::benchmark, "eval", job.api_node);
  step.srun_options = recipe.srun_options;
  step.echo_log = given.stream_output;
  step.env.update(inferencex::variables_for_eval(job.variables));
  for (const std::string& name : recipe.post_eval.passthrough_env) {
    if (std::string value = job.variables.get(name); !value.empty()) step.env[name] = std::move(value);
  }
  step.env["MODEL_NAME"] = job.served_model;
  if (const auto& points = given.concurrencies.values; !points.empty()) {
    step.env.set_default("EVAL_CONC", std::to_string(std::ranges::max(points)));
  }
  const TextMap values{{"endpoint", fmt::format("http://localhost:{}", kPublicPort)},
                       {"infmax_workspace", job.path("/infmax-workspace")}};
  const Words built_in{"bash", job.script("run-lm-eval.sh"), "{infmax_workspace}", plan::port_reference(kPublicPort),
                       job.path("/logs/eval_results")};
  for (const std::string& word : recipe.post_eval.command.empty() ? built_in : recipe.post_eval.command) {
    step.argv.push_back(fill_placeholders(word, values));
  }
  return step;
}

}  // namespace srtctl::compile
