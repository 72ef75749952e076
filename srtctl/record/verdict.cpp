#include "srtctl/record/verdict.hpp"

#include <limits>

#include "srtctl/base/figures.hpp"
#include "srtctl/base/json_record.hpp"
#include "srtctl/base/terminal.hpp"

namespace srtctl::record {
namespace {

std::string table_of(const std::vector<Point>& points) {
  std::vector<Words> rows;
  std::string notes;
  for (const Point& point : points) {
    rows.push_back(
        {point.id().cell(), figure_cell(point.output_tokens_per_second, 1), figure_cell(point.median_ttft_ms, 1),
         figure_cell(point.median_tpot_ms, 2), figure_cell(point.gpu_watts, 0), figure_cell(point.cpu_watts, 0),
         figure_cell(point.joules_per_output_token, 3),
         point.valid ? (point.withheld ? "valid, but withheld" : "valid") : "invalid: " + join(point.reasons, ", ")});
    for (const std::string& note : point.notes) {
      notes += fmt::format("{}: {}\n", point.id().describe(), printable(note));
    }
  }
  Words heading{"concurrency", "output tok/s", "TTFT ms", "TPOT ms", "GPU W", "CPU W", "J/token", "verdict"};
  if (std::ranges::any_of(points, [](const Point& point) { return point.attainment.has_value(); })) {
    heading.insert(heading.end() - 1, {"goodput req/s", "attainment %"});
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].insert(rows[i].end() - 1,
                     {figure_cell(points[i].goodput, 2), figure_cell(quotient(points[i].attainment, 0.01), 1)});
    }
  }
  return format_table(heading, rows) + notes + table_of_repeats(points);
}

std::string describe_cause(const Cause& cause) {
  static constexpr std::string_view kAdvice[] = {"will not help", "may help on other nodes", "may help"};
  std::string out;
  const auto add = [&](std::string_view label, std::string_view text) {
    if (!text.empty()) out += fmt::format("  {:<10}{}\n", label, printable(text));
  };
  add("cause:", fmt::format("{} [{}]", cause.summary, cause.kind.to_text()));
  add("phase:", name_of(cause.phase));
  add("evidence:", cause.evidence);
  add("help:", cause.help);
  add("retry:", kAdvice[static_cast<int>(cause.retry)]);
  add("log:", cause.log.empty() ? "" : "logs/" + cause.log);
  for (const std::string& line : cause.log_tail) out += fmt::format("    | {}\n", printable(line));
  return out;
}

}  // namespace

std::optional<ContainerTime> container_time(const std::vector<Event>& events) {
  ContainerTime time;
  // Waits overlap, and no second may count twice. So go backwards from the wait that ended last, and add only the part
  // of each wait that lies before the waits already counted.
  double counted_from = std::numeric_limits<double>::infinity();
  for (auto event = events.rbegin(); event != events.rend(); ++event) {
    if (event->type != EventType::container_started) continue;
    const double seconds = event->data["seconds"].number().value_or(0);
    time.waited_s += std::max(0.0, std::min(event->time, counted_from) - (event->time - seconds));
    counted_from = std::min(counted_from, event->time - seconds);
    if (seconds >= time.slowest_s) std::tie(time.slowest_step, time.slowest_s) = std::pair(event->step, seconds);
  }
  return time.slowest_step.empty() ? std::nullopt : std::optional(time);
}

Json to_json(const Verdict& verdict) { return record_to_json(verdict); }

Result<Verdict> read_verdict(const Path& file) {
  const Json json = TRY(read_json_file(file));
  if (json["format"] != Json(kVerdictFormat) || !json.contains("status"))
    return fail("{}: this is not a verdict of format {}", file, kVerdictFormat);
  auto verdict = record_from_json<Verdict>(json);
  return verdict ? verdict : fail("{}: {}", file, verdict.error().message);
}

std::string describe(const Verdict& verdict) {
  std::string out;
  if (!verdict.points.empty()) {
    out += verdict.simulated ? "These figures are simulated; they say nothing about real hardware.\n" : "";
    out += table_of(verdict.points) + "\n";
  }
  out += fmt::format("{} {} ({}): {}", verdict.simulated ? "simulated job" : "job", verdict.job_id,
                     printable(verdict.name), name_of(verdict.status));
  if (verdict.started_at > 0) out += " after " + format_duration(Seconds(verdict.ended_at - verdict.started_at));
  out += "\n";
  for (const BenchmarkOutcome& benchmark : verdict.benchmarks) {
    if (!benchmark.finding.empty())
      out += fmt::format("  {}:   {}\n", benchmark.type == "sa-bench" ? "search" : "scores", benchmark.finding);
    if (benchmark.name == kSoleBenchmark) continue;
    out += fmt::format("  benchmark {}: {}{}\n", printable(benchmark.name),
                       replace_all(name_of(benchmark.status), "_", " "),
                       benchmark.cause ? ": " + printable(benchmark.cause->summary) : "");
  }
  if (verdict.cause) out += describe_cause(*verdict.cause);
  if (const auto& time = verdict.containers) {
    out += fmt::format("  containers: starting them took {}; the slowest was {}, which took {}\n",
                       format_duration(Seconds(time->waited_s)), printable(time->slowest_step),
                       format_duration(Seconds(time->slowest_s)));
  }
  if (!verdict.kernel_cache.empty()) out += fmt::format("  kernel cache: {}\n", printable(verdict.kernel_cache));
  if (verdict.gpu_hours && verdict.gpu_hours->total() > 0) out += "  " + verdict.gpu_hours->describe(verdict.simulated);
  for (const std::string& warning : verdict.warnings) out += fmt::format("  warning:  {}\n", printable(warning));
  return out;
}

}  // namespace srtctl::record
