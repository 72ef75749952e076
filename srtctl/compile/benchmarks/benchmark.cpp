#include "srtctl/compile/benchmarks/benchmark.hpp"

#include "srtctl/compile/benchmarks/commands.hpp"

namespace srtctl::compile {
namespace {

void describe_custom(Job& job, plan::Step& step) {
  const recipe::Benchmark& given = job.recipe.benchmark;
  require_benchmark_key(job, !trim(given.command).empty(), "command");
  step.argv = {"bash", "-lc", given.command};
  const Words urls = worker_metrics_urls(job);
  if (!urls.empty() && (job.recipe.schema == 1 || !job.environment.contains("AIPERF_SERVER_METRICS_URLS"))) {
    step.env["AIPERF_SERVER_METRICS_URLS"] = join(urls, ",");
  }
  constexpr std::string_view kGrace = "AIPERF_BENCHMARK_GRACE_PERIOD";
  const yaml::Node& own = job.recipe.tree["benchmark"]["env"][kGrace];
  if (const auto grace = added_grace_period(job, own.is_null() ? job.recipe.tree["environment"][kGrace] : own)) {
    step.env[kGrace] = std::to_string(*grace);
  }
}

void set_commands(plan::Step& step, std::vector<Words> commands) {
  if (commands.empty()) return;
  step.argv = std::move(commands.back());
  commands.pop_back();
  step.before = std::move(commands);
}

/// Beside the workers' start, so that no GPU waits for it and a mistake shows before the weights have loaded.
void add_benchmark_setup(Job& job, int node, std::vector<Words> commands) {
  if (commands.empty()) return;
  plan::Step step = job.container_step("benchmark-setup", plan::StepKind::hook, "benchmark-setup", node);
  step.srun_options = job.recipe.srun_options;
  step.log = "benchmark_setup.out";
  step.lifetime = plan::Lifetime::task;
  set_commands(step, std::move(commands));
  job.add(std::move(step));
}

void describe_built_in(Job& job, plan::Step& step, int node) {
  const bool is_native = step.role == bench::kNativeType;
  step.params = benchmark_params(job);
  BenchmarkCommands commands = is_native ? native_commands(job, step.params) : tool_commands(job, step.params);
  add_benchmark_setup(job, node, std::move(commands.setup));
  set_commands(step, std::move(commands.measure));
  if (job.recipe.benchmark.uses_aiperf()) step.env.set_default("AIPERF_HTTP_SO_RCVTIMEO", "120");
  if (!is_native) return;
  step.echo_log = true;
  step.preamble.clear();
  plan::move_to_bare_host(step);
  // A host path already, which may well begin like a mount's target.
  append(step.argv, {"--job", job.plan.job_directory});
}

void warn_of_unread_aiperf_keys(Job& job) {
  const recipe::Benchmark& given = job.recipe.benchmark;
  for (const std::string_view key : {"aiperf_package", "aiperf_args"}) {
    const yaml::Node& member = job.recipe.tree["benchmark"][key];
    if (member.is_null() || given.uses_aiperf() || (given.type == "router" && key == "aiperf_package")) continue;
    yaml::warn_unused(job.diagnostics, member, fmt::format("a `{}` benchmark does not read it", given.type));
  }
}

plan::Step client_step(Job& job) {
  const recipe::Benchmark& given = job.recipe.benchmark;
  const int node = job.layout.node_for(given.placement, job.layout.client);
  plan::Step step = job.container_step("benchmark", plan::StepKind::benchmark, given.type, node);
  step.srun_options = job.recipe.srun_options;
  step.echo_log = given.stream_output;
  if (!given.container_image.empty())
    step.image = job.use_image(given.container_image, job.recipe.at("benchmark.container_image"));
  step.env = client_environment(job);
  step.env.update(job.environment);
  if (job.plan.telemetry)
    step.env["SRT_MEASUREMENT_WINDOW_DIR"] = fmt::format("/logs/{}/windows", job.plan.telemetry->storage_subdir);
  if (given.type == "custom") {
    describe_custom(job, step);
  } else {
    describe_built_in(job, step, node);
  }
  step.env.update(given.env);
  return step;
}

plan::Step& add_measuring(Job& job, plan::Step step, const std::string& name) {
  step.name = name;
  step.log = name + ".out";
  step.stage = plan::Stage::measure;
  step.lifetime = plan::Lifetime::task;
  return job.add(std::move(step));
}

}  // namespace

void add_benchmark(Job& job) {
  const recipe::Benchmark& given = job.recipe.benchmark;
  job.plan.workload = {.type = "manual", .served_model = job.served_model};
  if (job.settings.serve_only || !job.recipe.is_intact({"benchmark"})) return;
  if (job.is_switched_on("EVAL_ONLY")) {
    job.plan.workload.type = add_measuring(job, eval_step(job), "eval").role;
    return;
  }
  job.plan.workload = {given.type, {}, given.isl, given.osl, job.served_model};
  for (const int concurrency : given.concurrencies.values) add_once(job.plan.workload.concurrencies, concurrency);
  warn_of_unread_aiperf_keys(job);
  if (given.type == "manual") return;
  if (given.type == "agentperf") {
    job.diagnostics
        .error(job.recipe.at("benchmark.type"), "unsupported", "srtctl does not launch the `agentperf` client")
        .help("start it from a `custom` benchmark; SRT_FRONTEND_HOST and SRT_FRONTEND_PORT name the API");
    return;
  }
  plan::Step client = given.type == "lm-eval" ? eval_step(job) : client_step(job);
  client.role = given.type;
  add_measuring(job, std::move(client), "benchmark");
  if (!job.is_switched_on("RUN_EVAL")) return;
  plan::Step& eval = add_measuring(job, eval_step(job), "eval");
  eval.after = {"benchmark"};
  eval.on_failure = plan::OnFailure::warn;
}

void require_benchmark_key(Job& job, bool given, std::string_view key) {
  if (given) return;
  job.diagnostics.error(job.recipe.at(fmt::format("benchmark.{}", key)), "missing-field", "a `{}` benchmark needs `{}`",
                        job.recipe.benchmark.type, key);
}

std::optional<int> added_grace_period(Job& job, const yaml::Node& own) {
  // The longest request is not known, and one that is cut off has used energy but counts no tokens.
  constexpr int kGraceUnderTelemetry = 1800;
  const auto asked = job.recipe.benchmark.grace_period_seconds;
  if (own.is_null()) return asked || !job.plan.telemetry ? asked : kGraceUnderTelemetry;
  if (asked && parse_number(own.text) != *asked) {
    job.diagnostics
        .error(job.recipe.at("benchmark.grace_period_seconds"), "conflicting-keys", "the grace period is given twice")
        .also(own.place(), "the client's own setting differs");
  }
  return std::nullopt;
}

}  // namespace srtctl::compile
