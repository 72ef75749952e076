#include "srtctl/compile/benchmarks/commands.hpp"
#include "srtctl/compile/passes.hpp"
#include "srtctl/plan/host_paths.hpp"
#include "srtctl/record/window.hpp"

namespace srtctl::compile {
namespace {

void describe_custom(Job& job, const recipe::Benchmark& given, plan::Step& step) {
  require_benchmark_key(job, given, !trim(given.command).empty(), "command");
  step.argv = {"bash", "-lc", given.command};
  const Words urls = worker_metrics_urls(job);
  const bool recipe_has_set_them =
      job.recipe.conventions.recipe_may_set_metrics_urls && job.environment.contains("AIPERF_SERVER_METRICS_URLS");
  if (!urls.empty() && !recipe_has_set_them) step.env["AIPERF_SERVER_METRICS_URLS"] = join(urls, ",");
  constexpr std::string_view kGrace = "AIPERF_BENCHMARK_GRACE_PERIOD";
  const yaml::Node& own = job.recipe.node_of(given)["env"][kGrace];
  if (const auto grace = added_grace_period(job, given, own.is_null() ? job.recipe.tree["environment"][kGrace] : own)) {
    step.env[kGrace] = std::to_string(*grace);
  }
}

void set_commands(plan::Step& step, std::vector<Words> commands) {
  if (commands.empty()) return;
  step.argv = std::move(commands.back());
  commands.pop_back();
  step.before = std::move(commands);
}

/// The set-up runs while the workers start. So no GPU waits for it, and a mistake shows before the weights have loaded.
std::string add_benchmark_setup(Job& job, int node, std::vector<Words> commands) {
  if (commands.empty()) return "";
  plan::Step step = job.container_step("benchmark-setup", plan::StepKind::hook, "benchmark-setup", node);
  step.srun_options = job.recipe.srun_options;
  step.log = "benchmark_setup.out";
  step.lifetime = plan::Lifetime::task;
  set_commands(step, std::move(commands));
  return job.add(std::move(step)).name;
}

void describe_built_in(Job& job, const recipe::Benchmark& given, plan::Benchmark& benchmark, plan::Step& step,
                       int node) {
  const bool is_native = benchmark.client == plan::Client::native;
  if (!is_native) step.params = tool_params(job, given);
  BenchmarkCommands commands =
      is_native ? native_commands(job, given, benchmark) : tool_commands(job, given, step.params);
  benchmark.setup_step = add_benchmark_setup(job, node, std::move(commands.setup));
  set_commands(step, std::move(commands.measure));
  if (given.uses_aiperf()) step.env.set_default("AIPERF_HTTP_SO_RCVTIMEO", "120");
  if (!is_native) return;
  step.echo_log = true;
  step.preamble.clear();
  plan::move_to_bare_host(job.plan, step);
  // This is a host path already. It must not be translated, even if it begins like a mount's target.
  append(step.argv, {"--job", job.plan.job_directory});
}

void warn_of_unread_aiperf_keys(Job& job, const recipe::Benchmark& given) {
  for (const std::string_view key : {"aiperf_package", "aiperf_args"}) {
    const yaml::Node& member = job.recipe.node_of(given)[key];
    if (member.is_null() || given.uses_aiperf() || (given.type == "router" && key == "aiperf_package")) continue;
    yaml::warn_unused(job.diagnostics, member, fmt::format("a `{}` benchmark does not read it", given.type));
  }
}

plan::Step client_step(Job& job, const recipe::Benchmark& given, plan::Benchmark& benchmark) {
  const int node = job.layout.node_for(given.placement, job.layout.client);
  plan::Step step = job.container_step("benchmark", plan::StepKind::benchmark, given.type, node);
  step.srun_options = job.recipe.srun_options;
  step.echo_log = given.stream_output;
  job.override_image(step, given.container_image, given.path("container_image"));
  step.env = client_environment(job, given);
  step.env.update(job.environment);
  if (job.plan.telemetry)
    step.env[record::kWindowFolderVariable] =
        job.path(fmt::format("/logs/{}/windows", job.plan.telemetry->storage_subdir));
  if (given.type == "custom") {
    describe_custom(job, given, step);
  } else {
    describe_built_in(job, given, benchmark, step, node);
  }
  step.env.update(given.env);
  if (given.type == "custom") recognise_client(job, given, benchmark, step);
  // This type has no concurrency, because it replays a trace on the trace's own schedule.
  if (given.type == "mooncake-router") benchmark.concurrencies.clear();
  return step;
}

plan::Step& add_measuring(Job& job, plan::Benchmark& benchmark, plan::Step step, const std::string& name) {
  if (benchmark.client == plan::Client::eval) add_scoring(job, benchmark, step);
  step.name = benchmark.step = name;
  step.log = name + ".out";
  step.stage = plan::Stage::measure;
  step.lifetime = plan::Lifetime::task;
  return job.add(std::move(step));
}

plan::Benchmark& add_benchmark(Job& job, const std::string& type) {
  return job.plan.benchmarks.emplace_back(plan::Benchmark{.type = type,
                                                          .client = plan::client_of(type),
                                                          .load = {.model = job.served_model},
                                                          .labels = job.workflow.labels});
}

void add_given_benchmark(Job& job, const recipe::Benchmark& given) {
  plan::Benchmark& benchmark = add_benchmark(job, given.type);
  benchmark.concurrencies = given.concurrencies.values;
  benchmark.idle_limit_s = Seconds(given.stall_timeout_seconds);
  benchmark.load.isl = given.isl.value_or(0);
  benchmark.load.osl = given.osl.value_or(0);
  warn_of_unread_aiperf_keys(job, given);
  if (given.type == "manual") return;
  if (given.type == "agentperf") {
    job.error(given.path("type"), "unsupported", "srtctl does not launch the `agentperf` client")
        .help("start it from a `custom` benchmark; SRT_FRONTEND_HOST and SRT_FRONTEND_PORT name the API");
    return;
  }
  plan::Step client = given.type == "lm-eval" ? eval_step(job, given) : client_step(job, given, benchmark);
  client.role = given.type;
  if (given.timeout_seconds) client.timeout_s = Seconds(*given.timeout_seconds);
  add_measuring(job, benchmark, std::move(client), "benchmark");
  if (given.is_listed()) plan::list_benchmark(job.plan, benchmark, given.name);
}

void add_post_eval(Job& job) {
  const std::string last_client = job.plan.benchmarks.back().step;
  if (last_client.empty()) return;
  plan::Benchmark& benchmark = add_benchmark(job, "eval");
  benchmark.name = plan::kPostEval;
  // In InferenceX, a failed eval fails a single-node row.
  benchmark.is_optional = !job.workflow.labels || job.workflow.labels->multinode;
  plan::Step& eval = add_measuring(job, benchmark, eval_step(job, job.recipe.benchmarks.front()), "eval");
  eval.after = {last_client};
  eval.on_failure = plan::OnFailure::warn;
}

}  // namespace

void add_benchmarks(Job& job) {
  job.plan.served_model = job.served_model;
  if (job.settings.serve_only || !job.recipe.has_intact_benchmarks()) {
    add_benchmark(job, "manual");
  } else if (job.workflow.eval_only) {
    add_measuring(job, add_benchmark(job, "eval"), eval_step(job, job.recipe.benchmarks.front()), "eval");
  } else {
    for (const recipe::Benchmark& given : job.recipe.benchmarks) add_given_benchmark(job, given);
    if (job.workflow.run_eval) add_post_eval(job);
  }
}

void require_benchmark_key(Job& job, const recipe::Benchmark& given, bool is_there, std::string_view key) {
  if (is_there) return;
  job.error(given.path(key), "missing-field", "a `{}` benchmark needs `{}`", given.type, key);
}

std::optional<int> added_grace_period(Job& job, const recipe::Benchmark& given, const yaml::Node& own) {
  // The grace period is generous because the longest request is unknown. A request that is cut off has used energy, but
  // adds no tokens.
  constexpr int kGraceUnderTelemetry = 1800;
  const auto asked = given.grace_period_seconds;
  if (own.is_null()) return asked || !job.plan.telemetry ? asked : kGraceUnderTelemetry;
  if (asked && parse_number(own.text) != *asked) {
    job.error(given.path("grace_period_seconds"), "conflicting-keys", "the grace period is given twice")
        .also(own.place(), "the client's own setting differs");
  }
  return std::nullopt;
}

}  // namespace srtctl::compile
