#include "srtctl/results/search.hpp"

#include <cmath>

#include "srtctl/base/json_record.hpp"

namespace srtctl::results {
namespace {

constexpr double kPrecision = 1.05;
/// Eight doublings from the first probe reach the top of the range, which leaves four to bisect and one to confirm.
constexpr int kReachOfDoubling = 256;

std::optional<int> lowest_miss(const plan::Search& search) {
  std::optional<int> lowest;
  for (const plan::SearchProbe& probe : search.probes) {
    if (probe.attainment < search.target && (!lowest || probe.concurrency < lowest)) lowest = probe.concurrency;
  }
  return lowest;
}

bool is_confirmed(const plan::Search& search, int concurrency) {
  return std::ranges::count(search.probes, concurrency, &plan::SearchProbe::concurrency) > 1;
}

bool is_bracketed(const plan::Search& search, int best) {
  const auto miss = lowest_miss(search);
  return miss ? *miss == best + 1 || *miss <= best * kPrecision : best == search.high;
}

std::int64_t requests_at(const plan::Search& search, std::optional<int> concurrency) {
  std::int64_t requests = 0;
  for (const plan::SearchProbe& probe : search.probes)
    requests += probe.concurrency == concurrency ? probe.requests : 0;
  return requests;
}

/// So many good requests in a row have a chance below 1 % unless the target is really met.
std::int64_t requests_needed(const plan::Search& search) {
  constexpr double kHighestProvable = 0.99999;
  return static_cast<std::int64_t>(std::ceil(std::log(0.01) / std::log(std::min(search.target, kHighestProvable))));
}

}  // namespace

std::optional<int> best_concurrency(const plan::Search& search) {
  const auto miss = lowest_miss(search);
  std::optional<int> best;
  for (const plan::SearchProbe& probe : search.probes) {
    if ((!miss || probe.concurrency < miss) && probe.concurrency > best) best = probe.concurrency;
  }
  return best;
}

std::optional<int> next_probe(const plan::Search& search) {
  if (search.probes.empty()) return std::max(search.low, (search.high + kReachOfDoubling - 1) / kReachOfDoubling);
  if (search.probes.size() >= kMostProbes) return std::nullopt;
  const auto miss = lowest_miss(search);
  const auto best = best_concurrency(search);
  if (!best) return miss > search.low ? std::optional(std::max(search.low, *miss / 2)) : std::nullopt;
  if (is_bracketed(search, *best)) return is_confirmed(search, *best) ? std::nullopt : best;
  if (!miss) return std::min(2 * *best, search.high);
  const auto middle = static_cast<int>(std::lround(std::sqrt(static_cast<double>(*best) * *miss)));
  return std::clamp(middle, *best + 1, *miss - 1);
}

std::string describe(const plan::Search& search) {
  const std::string target = fmt::format("{:g} % good requests", 100 * search.target);
  const auto best = best_concurrency(search);
  if (next_probe(search)) return fmt::format("unfinished after {}", count_of(std::ssize(search.probes), "point"));
  if (!best) return fmt::format("not even concurrency {} has {}", lowest_miss(search).value_or(search.low), target);
  std::string text = fmt::format("the highest concurrency with {} is {}", target, *best);
  if (*best == search.high) text += ", the top of the range";
  if (!is_bracketed(search, *best) || !is_confirmed(search, *best))
    text += "; the points disagreed, and the search ended before this was confirmed";
  if (const std::int64_t requests = requests_at(search, best); requests < requests_needed(search)) {
    text += fmt::format("; its {} are too few to support that claim, which needs {}", count_of(requests, "request"),
                        requests_needed(search));
  }
  return text;
}

Result<> write_search(const Path& folder, const plan::Search& search, bool simulated) {
  const bool is_over = !next_probe(search);
  const auto best = is_over ? best_concurrency(search) : std::nullopt;
  Json::Object json{{"format", 1},
                    {"simulated", simulated},
                    {"finished", is_over},
                    {"best_concurrency", best},
                    {"confirmed", best && is_bracketed(search, *best) && is_confirmed(search, *best)},
                    {"enough_requests", requests_at(search, best) >= requests_needed(search)},
                    {"requests_needed", requests_needed(search)},
                    {"summary", describe(search)}};
  json.update(record_to_json(search).members());
  return write_json_file(folder / kSearchFile, json);
}

Result<plan::Search> read_search(const Path& folder) {
  return read_json_file(folder / kSearchFile).and_then(record_from_json<plan::Search>);
}

}  // namespace srtctl::results
