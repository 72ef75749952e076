#include "srtctl/job/standing.hpp"

#include <set>

#include "srtctl/job/finish.hpp"
#include "srtctl/job/secret_mask.hpp"
#include "srtctl/launch/step_script.hpp"
#include "srtctl/net/http_client.hpp"

namespace srtctl::job {
namespace {

constexpr std::size_t kMostWorkersShown = 12;

/// A progress bar ends each of its states with a carriage return.
std::string last_words_in(const Path& log) {
  const std::string tail = replace_all(read_tail(log, 4096), "\r", "\n");
  std::vector<std::string_view> lines = split_lines(tail);
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty() || launch::is_launchers_line(line); });
  return lines.empty() ? "" : std::string(trim(lines.back()));
}

}  // namespace

Standing standing_of_job(const record::JobDirectory& job) {
  const auto plan = read_job_plan(job);
  if (!plan) return {};
  Standing standing;
  std::optional<record::Phase> phase;
  std::set<std::string> answered;
  for (const record::Event& event : record::read_events(job)) {
    if (event.type == record::EventType::phase) phase = enum_named<record::Phase>(event.message);
    if (phase == record::Phase::benchmark || phase == record::Phase::serving)
      standing.url = net::http_url(plan->health.address, plan->health.port);
    if (event.type == record::EventType::job_held) {
      standing.held_until = event.data["until"].number();
      standing.failure = event.message;
    }
    const plan::Step* step = plan->find_step(event.step);
    const bool passed_probes = event.type == record::EventType::step_ready && step && !step->ready.empty();
    if (passed_probes || event.type == record::EventType::worker_answered) answered.insert(event.step);
    if (event.type == record::EventType::step_ended) answered.erase(event.step);
  }
  if (phase >= record::Phase::teardown && !standing.held_until) return {};
  if (!standing.url.empty() || phase < record::Phase::startup) return standing;
  const SecretMask mask(*plan, job);
  for (const plan::Step& step : plan->steps) {
    if (!step.leads_a_worker() || answered.contains(step.name)) continue;
    const std::string line = last_words_in(job.logs() / launch::log_name(step, step.nodes[0]));
    standing.missing_workers.push_back({step.name, step.nodes[0], printable(mask.apply(line))});
  }
  return standing;
}

std::string describe(const Standing& standing) {
  std::string text;
  if (standing.held_until) {
    text += fmt::format("  failed:   {}\n  held:     until {}, or `srtctl cancel`; `srtctl exec` opens a shell\n",
                        printable(standing.failure), format_utc(*standing.held_until, "%H:%M:%S UTC"));
  }
  if (!standing.url.empty()) text += fmt::format("  url:      {}\n", standing.url);
  const std::size_t shown = std::min(standing.missing_workers.size(), kMostWorkersShown);
  for (std::size_t i = 0; i < shown; ++i) {
    const auto& [step, node, line] = standing.missing_workers[i];
    text += fmt::format("  missing:  {} on {}: {}\n", step, node, line.empty() ? "(nothing printed yet)" : line);
  }
  if (shown < standing.missing_workers.size())
    text += fmt::format("  missing:  {} more; --json lists all\n", standing.missing_workers.size() - shown);
  return text;
}

}  // namespace srtctl::job
