#include "srtctl/power/audit/evidence.hpp"

#include <cmath>
#include <set>

#include "srtctl/base/clock.hpp"

namespace srtctl::power {
namespace {

void check_observed_devices(const std::set<GpuKey>& expected, const Samples& samples, Findings& findings) {
  if (expected.empty()) findings.push_back({"expected_device_missing", "the manifest expects no GPU"});
  for (const GpuKey& key : expected) {
    if (!samples.find(key)) add_first(findings, {"expected_device_missing", key.describe() + " has no samples"});
  }
  std::map<std::string_view, const GpuKey*> owners;
  for (const auto& [key, series] : samples.gpus) {
    if (!expected.contains(key)) add_first(findings, {"unexpected_device", key.describe() + " belongs to no worker"});
    if (series.uuids.size() > 1) add_first(findings, {"gpu_uuid_changed", key.describe() + " changed its UUID"});
    for (const std::string& uuid : series.uuids) {
      const auto [owner, is_new] = owners.emplace(uuid, &key);
      if (is_new) continue;
      add_first(findings, {"gpu_uuid_changed",
                           fmt::format("{} and {} have the same UUID", owner->second->describe(), key.describe())});
    }
  }
}

void assign_roles(Evidence& evidence) {
  bool roles_conflict = false;
  std::map<std::string, std::optional<std::int64_t>> groups;
  for (const ExpectedDevice& device : evidence.expected.devices) {
    const Role role = evidence.roles[device.key()] = device.assignments[0].worker_role;
    for (const Assignment& assignment : device.assignments) {
      if (assignment.worker_role != role) {
        roles_conflict = true;
        add_first(evidence.findings, {"conflicting_worker_roles", device.key().describe() + " has two roles"});
      }
      if (groups.emplace(device.hostname, assignment.het_group).first->second != assignment.het_group) {
        evidence.groups_conflict = true;
        add_first(evidence.findings, {"conflicting_het_groups", device.hostname + " is in two heterogeneous groups"});
      }
    }
  }
  if (roles_conflict) evidence.roles.clear();
}

/// The result that a window points at, if the window is complete and the two agree.
tl::expected<BenchmarkResult, Finding> result_of_window(const MarkedWindow& window, const Package& package) {
  const auto refuse = [](std::string_view code, std::string text) {
    return tl::unexpected(Finding{fmt::format("measurement_window_{}", code), std::move(text)});
  };
  if (!window.completed()) {
    return refuse("incomplete", fmt::format("the window's status is `{}`{}{}", window.status,
                                            window.reason.empty() ? "" : ": ", printable(window.reason)));
  }
  const auto result = package.read_result(package.logs / window.result_path);
  if (!result) return refuse("result_missing", fmt::format("{} is absent or not JSON", printable(window.result_path)));
  if ((*result)["benchmark_start_time_unix"].number() != window.span.start ||
      (*result)["benchmark_end_time_unix"].number() != window.span.end ||
      (*result)["duration"].number() != window.duration) {
    return refuse("result_mismatch",
                  fmt::format("the times in {} are not the window's", printable(window.result_path)));
  }
  if (durations_disagree(window.duration, window.span.length())) {
    return refuse("clock_mismatch", fmt::format("the window lasted {:.3f} s, but its start and end are {:.3f} s apart",
                                                window.duration, window.span.length()));
  }
  return check_benchmark_result(result);
}

void check_coverage(const GpuKey& key, const Samples& samples, const CoverageRules& rules, WindowAudit& audit) {
  constexpr double kLargestLoss = 0.05;
  const auto refuse = [&](const char* code, std::string_view text) {
    add_first(audit.findings, {code, fmt::format("{} {}", key.describe(), text)});
  };
  const GpuSeries* series = samples.find(key);
  if (!series) return refuse("measurement_window_not_bracketed", "has no samples");
  if (series->uuids.size() > 1) return refuse("gpu_uuid_changed", "changed its UUID");
  const TimeSpan span = audit.window->span;
  const auto coverage = coverage_of(series->curve, span, rules.gap_policy);
  if (!coverage) {
    return refuse("measurement_window_not_bracketed", series->curve.times.front() > span.start
                                                          ? "has no sample from before the window's start"
                                                          : "has no sample from after the window's end");
  }
  if (!coverage->gaps_allowed)
    refuse("sample_gap_exceeded", "has no sample for " + describe_gap(coverage->largest_gap));
  if (rules.sample_interval) {
    const double due = std::floor(coverage->length / *rules.sample_interval);
    const double lost = due - static_cast<double>(coverage->intervals);
    if (lost > kLargestLoss * due) refuse("sample_loss_exceeded", fmt::format("lost {} of {} samples", lost, due));
  }
  audit.largest_gaps.append(samples.label_of(key), coverage->largest_gap.length());
}

WindowAudit audit_window(const WindowKey& key, const std::set<GpuKey>& gpus, const Evidence& evidence,
                         const Package& package, const CoverageRules& rules) {
  const auto marked = evidence.scan.windows.find(key);
  if (has(evidence.scan.duplicated, key)) {
    return {.key = key, .findings = {{"measurement_window_duplicate", "the benchmark marked several windows"}}};
  }
  if (marked == evidence.scan.windows.end()) {
    return {.key = key, .findings = {{"measurement_window_missing", "the benchmark marked no window"}}};
  }
  auto result = result_of_window(marked->second, package);
  if (!result) return {.key = key, .window = marked->second, .findings = {result.error()}};
  WindowAudit audit{.key = key, .window = marked->second, .result = *std::move(result)};
  for (const GpuKey& gpu : gpus) check_coverage(gpu, evidence.samples, rules, audit);
  if (!audit.findings.empty()) audit.largest_gaps = {};
  return audit;
}

}  // namespace

Json::Object Evidence::for_manifest() const {
  Json::Array observed;
  for (const auto& [key, series] : samples.gpus) {
    observed.emplace_back(Json::Object{{"hostname", key.host},
                                       {"gpu_index", key.index},
                                       {"gpu_uuids", series.uuids},
                                       {"first_sample_time_unix", series.curve.times.front()},
                                       {"last_sample_time_unix", series.curve.times.back()}});
  }
  Json::Array validations;
  for (const WindowAudit& audit : windows) {
    validations.emplace_back(audit.key.to_json())
        .edit_members()
        .update({{"window_file", audit.window ? Json(audit.window->file) : Json()},
                 {"power_coverage_valid", audit.findings.empty()},
                 {"reason_codes", codes_of(audit.findings)},
                 {"per_device_max_sample_gap_seconds", audit.largest_gaps}});
  }
  Json::Array errors;
  for (const ArtifactError& error : scan.errors) {
    errors.emplace_back(Json::Object{{"path", error.path}, {"reason_codes", Words{error.finding.code}}});
  }
  return {{"observed_devices", observed},
          {"sample_row_count", samples.row_count},
          {"window_validations", validations},
          {"artifact_errors", errors}};
}

Evidence gather_evidence(const Package& package, Expectations expected, const CoverageRules& rules) {
  Evidence evidence{.expected = std::move(expected), .samples = read_samples(package.samples())};
  std::set<GpuKey> gpus;
  for (const ExpectedDevice& device : evidence.expected.devices) gpus.insert(device.key());
  evidence.findings = evidence.samples.findings;
  check_observed_devices(gpus, evidence.samples, evidence.findings);
  assign_roles(evidence);
  evidence.scan = scan_windows(package, evidence.expected.windows);
  for (const ArtifactError& error : evidence.scan.errors) evidence.findings.push_back(error.finding);
  for (const WindowKey& key : evidence.expected.windows) {
    evidence.windows.push_back(audit_window(key, gpus, evidence, package, rules));
  }
  if (evidence.windows.empty()) evidence.findings.push_back({"", "the manifest expects no window"});
  if (gpus.size() < evidence.expected.devices.size() ||
      std::set(evidence.expected.windows.begin(), evidence.expected.windows.end()).size() < evidence.windows.size()) {
    evidence.findings.push_back({"", "the manifest expects a GPU or a window twice"});
  }
  return evidence;
}

std::string describe_gap(TimeSpan gap) {
  constexpr Bounds kCalendar{0, 1e11};
  const std::string start =
      kCalendar.hold(gap.start) ? format_utc(gap.start, "%Y-%m-%d %H:%M:%S UTC") : format_float(gap.start);
  return fmt::format("{:.2f} s from {}", gap.length(), start);
}

}  // namespace srtctl::power
