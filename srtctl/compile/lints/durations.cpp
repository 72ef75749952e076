#include "srtctl/compile/lints/lints.hpp"

namespace srtctl::compile {
namespace {

Seconds seconds_in(std::string_view text) { return Seconds(std::max(0.0, parse_number(text).value_or(0))); }

struct StatedTime {
  Seconds least{0};  // The time that the benchmark takes for certain.
  Span place;
  Seconds grace{0};  // The further time that the benchmark may take.
};

StatedTime stated_time(const Job& job, const recipe::Benchmark& given, const plan::Step& client) {
  const recipe::Recipe& recipe = job.recipe;
  if (recipe.profiling.type == "nsys-time") {
    return {Seconds(recipe.profiling.delay_secs.value_or(0)) + Seconds(recipe.profiling.duration_secs.value_or(0)),
            recipe.at("profiling.duration_secs")};
  }
  if (given.uses_aiperf()) {
    const auto points = given.type == "trace-replay" ? given.concurrencies.values.size() : 1;
    const yaml::Node& duration = given.aiperf_args["benchmark-duration"];
    const Json::Array& args = client.params["aiperf_args"].items();
    const auto grace = std::ranges::find(args, Json("--benchmark-grace-period"));
    return {seconds_in(duration.text) * points, duration.place(),
            args.end() - grace > 1 ? seconds_in(grace[1].text()) * points : Seconds(0)};
  }
  // The caller of a custom command may pick any of the points for this job, so only one point is certain to run.
  const yaml::Node& duration = recipe.node_of(given)["env"]["DURATION"];
  const bool is_agentx = inferencex::client_of_command(given.command) == plan::Client::agentx;
  const std::string stated = duration.is_null() && is_agentx ? job.variables.get("DURATION") : duration.text;
  return {seconds_in(stated), duration.is_null() ? recipe.at(given.path("command")) : duration.place(),
          seconds_in(client.env.get("AIPERF_BENCHMARK_GRACE_PERIOD"))};
}

void lint_time_limit(const Job& job, const StatedTime& stated) {
  const Seconds limit = job.plan.time_limit_s;
  const Span place = job.recipe.at("slurm.time_limit");
  // If the recipe states no time limit, the real limit is known only when the job is launched.
  const bool is_known = !job.recipe.slurm.time_limit.empty() || job.settings.purpose == Purpose::launch;
  if (limit == Seconds(0) || !is_known) return;
  if (stated.least > limit) {
    job.lints
        .error(place, "time-limit-too-short", "the job may run for {}, but its benchmark alone takes {}",
               format_duration(limit), format_duration(stated.least))
        .also(stated.place, "this is the duration");
  } else if (const Seconds most = job.plan.health.timeout_s + stated.least + stated.grace;
             most > limit && stated.least + stated.grace > Seconds(0)) {
    job.lints.warning(place, "time-limit-tight", "the job may run for {}, but start-up, duration and grace may take {}",
                      format_duration(limit), format_duration(most));
  }
}

void lint_grace_period(const Job& job, const recipe::Benchmark& given, const plan::Step& client) {
  const bool is_agentx = given.type == "custom" && contains(given.command, "agentic");
  const bool is_timed = given.uses_aiperf() && given.aiperf_args.find("benchmark-duration");
  const bool has_grace = client.env.contains("AIPERF_BENCHMARK_GRACE_PERIOD") ||
                         has(client.params["aiperf_args"].items(), Json("--benchmark-grace-period"));
  if (inferencex::client_of_command(given.command) == plan::Client::agentx &&
      !inferencex::reads_grace_period(given.command, job.workspace_files())) {
    job.lints
        .warning(job.recipe.at(given.path("command")), "short-grace-period",
                 "this script hands AIPerf no grace period, so requests still open 30 s after the duration are dropped")
        .help(fmt::format("{}use a checkout of InferenceX whose script reads AIPERF_BENCHMARK_GRACE_PERIOD",
                          has_grace ? "the job's grace period cannot take effect; " : ""));
  } else if ((is_agentx || is_timed) && !has_grace) {
    job.lints
        .warning(job.recipe.at(given.path(is_agentx ? "command" : "aiperf_args.benchmark-duration")),
                 "short-grace-period", "AIPerf drops the requests that are still open 30 s after its duration")
        .help("set `benchmark.grace_period_seconds` to the longest request's time, such as 1800");
  } else if (given.grace_period_seconds && !has_grace) {
    yaml::warn_unused(job.lints, job.recipe.node_of(given)["grace_period_seconds"],
                      "this benchmark waits for all its requests");
  }
}

}  // namespace

void lint_durations(const Job& job) {
  StatedTime total;
  for (const recipe::Benchmark& given : job.recipe.benchmarks) {
    const plan::Step* client = job.plan.find_step(given.is_listed() ? "benchmark." + given.name : "benchmark");
    if (!client) continue;
    lint_grace_period(job, given, *client);
    const StatedTime own = stated_time(job, given, *client);
    total = {total.least + own.least, own.least > total.least ? own.place : total.place, total.grace + own.grace};
  }
  lint_time_limit(job, total);
}

}  // namespace srtctl::compile
