#include "srtctl/power/audit/cpu_audit.hpp"

#include "srtctl/power/audit/plausibility.hpp"

namespace srtctl::power {
namespace {

tl::expected<Coverage, Finding> socket_coverage(const SocketKey& key, const Curve& curve, TimeSpan window,
                                                GapPolicy policy) {
  const std::string name = fmt::format("{} socket {}", key.host, key.socket);
  const auto coverage = coverage_of(curve, window, policy);
  if (!coverage) {
    return tl::unexpected(Finding{"cpu_window_not_bracketed", name + " lacks a sample before or after the window"});
  }
  if (coverage->gaps_allowed) return *coverage;
  return tl::unexpected(
      Finding{"cpu_sample_gap_exceeded", name + " has no sample for " + describe_gap(coverage->largest_gap)});
}

/// Each step adds its findings to the audit, which stops after the first step that has any.
class CpuAuditor {
 public:
  CpuAuditor(const CpuLeg& leg, const std::set<std::string>& hosts, std::optional<TimeSpan> window,
             const Demands& demands)
      : leg_(leg), hosts_(hosts), window_(window), demands_(demands) {
    for (const auto& [key, series] : leg.samples.sockets) {
      if (std::ranges::any_of(kHeadlineKinds, [&](CpuKind kind) { return series.contains(kind); })) {
        sockets_.emplace(key, &series);
      }
    }
    audit_.expected_sockets = hosts.size() * kSocketsPerHost;
    audit_.observed_sockets = sockets_.size();
    audit_.row_count = leg.samples.row_count;
  }

  CpuAudit run() && {
    for (const auto step : {&CpuAuditor::check_files, &CpuAuditor::check_sockets, &CpuAuditor::choose_kind,
                            &CpuAuditor::check_source, &CpuAuditor::check_coverage, &CpuAuditor::integrate}) {
      if (audit_.findings.empty()) (this->*step)();
    }
    return std::move(audit_);
  }

 private:
  void refuse(const char* code, std::string text) { add_first(audit_.findings, {code, std::move(text)}); }

  /// The first of `kinds` that every socket has.
  std::optional<CpuKind> common_kind(std::span<const CpuKind> kinds) const {
    for (const CpuKind kind : kinds) {
      if (std::ranges::all_of(sockets_, [&](const auto& socket) { return socket.second->contains(kind); })) return kind;
    }
    return std::nullopt;
  }
  std::optional<CpuKind> socket_kind() const { return common_kind(std::span(kHeadlineKinds).subspan(1)); }

  void check_files() {
    if (!leg_.manifest.is_object()) refuse("cpu_manifest_invalid", "cpu/cpu_manifest.json is not a JSON object");
    append(audit_.findings, leg_.samples.findings);
    if (!window_) refuse("cpu_window_unavailable", "the result has no sound window");
  }

  void check_sockets() {
    const bool all_expected = std::ranges::all_of(sockets_, [&](const auto& socket) {
      return hosts_.contains(socket.first.host) && socket.first.socket < kSocketsPerHost;
    });
    if (all_expected && !sockets_.empty() && sockets_.size() == audit_.expected_sockets) return;
    refuse("cpu_socket_count_mismatch", fmt::format("the {} Grace sockets with samples are not 0 and 1 of each of {}",
                                                    sockets_.size(), count_of(std::ssize(hosts_), "host")));
  }

  void choose_kind() {
    const auto kind = common_kind(kHeadlineKinds);
    if (!kind) return refuse("cpu_sensor_kind_mixed", "no kind of sensor is on every socket");
    Words sources;
    for (const auto& [key, series] : sockets_) {
      for (const std::string& source : series->at(*kind).sources) add_once(sources, source);
    }
    if (sources.size() > 1) return refuse("cpu_sensor_kind_mixed", "the samples come from " + join(sources, " and "));
    audit_.kind = kind;
    audit_.source = sources[0];
  }

  void check_source() {
    const std::string& expected = demands_.cpu_source;
    const bool lacks_meter = expected == kAcpiSource.name && audit_.kind == CpuKind::dcgm_cpu_rail;
    if (expected.empty() || (audit_.source == expected && !lacks_meter)) return;
    refuse("cpu_sensor_source_mismatch", fmt::format("{} was expected, and the samples are {} from {}", expected,
                                                     name_of(*audit_.kind), *audit_.source));
  }

  void check_coverage() {
    for (const auto& [key, series] : sockets_) {
      for (const CpuKind kind : kHeadlineKinds) {
        if (kind != audit_.kind && kind != socket_kind()) continue;
        const auto coverage = socket_coverage(key, series->at(kind).curve, *window_, demands_.gap_policy);
        if (!coverage) add_first(audit_.findings, coverage.error());
      }
    }
  }

  /// Returns the energy of all sockets. Returns nothing unless every socket has a series of this kind that covers the
  /// window.
  std::optional<double> total_joules(std::optional<CpuKind> kind) {
    if (!kind || !common_kind({&*kind, 1})) return std::nullopt;
    Json::Object gaps;
    Json::Object joules;
    double total = 0;
    for (const auto& [key, series] : sockets_) {
      const Curve& curve = series->at(*kind).curve;
      const auto coverage = socket_coverage(key, curve, *window_, demands_.gap_policy);
      if (!coverage) return std::nullopt;
      const std::string label = fmt::format("{}/socket{}/{}", key.host, key.socket, name_of(*kind));
      gaps.append(label, coverage->largest_gap.length());
      total += *joules.append(label, joules_in(curve, *window_)).number();
    }
    audit_.largest_gaps.update(gaps);
    audit_.joules.update(joules);
    return total;
  }

  void integrate() {
    const double seconds = window_->length();
    const auto add = [&](std::string_view name, std::optional<double> joules) {
      if (!joules) return;
      audit_.figures.append(fmt::format("avg_total_{}_power_w", name), *joules / seconds);
      audit_.figures.append(fmt::format("total_{}_energy_j", name), *joules);
    };
    const auto joules = total_joules(socket_kind());
    if (joules)
      audit_.figures.append("avg_cpu_socket_power_w", *joules / seconds / static_cast<double>(sockets_.size()));
    add("cpu", joules);
    add("module", total_joules(audit_.kind == CpuKind::module ? CpuKind::module : CpuKind::module_rail));
    add("cpu_rail", total_joules(CpuKind::cpu_rail));
    add("cpu_sysio", total_joules(CpuKind::sysio));
    if (!all_finite(audit_.figures)) refuse("non_finite_power_metric", "a CPU figure is too large to be a number");
  }

  const CpuLeg& leg_;
  const std::set<std::string>& hosts_;
  std::optional<TimeSpan> window_;
  const Demands& demands_;
  std::map<SocketKey, const SocketSeries*> sockets_;
  CpuAudit audit_;
};

}  // namespace

std::optional<CpuLeg> read_cpu_leg(const Package& package) {
  if (!is_folder(package.cpu())) return std::nullopt;
  return CpuLeg{read_json_file(package.cpu_manifest()).value_or(Json()), read_cpu_samples(package.cpu_samples())};
}

std::optional<CpuAudit> audit_cpu(const std::optional<CpuLeg>& leg, const Evidence* evidence, const WindowAudit* window,
                                  const Demands& demands) {
  std::set<std::string> hosts;
  if (evidence) {
    for (const ExpectedDevice& device : evidence->expected.devices) hosts.insert(device.hostname);
  }
  if (leg)
    return CpuAuditor(*leg, hosts, window && window->result ? window->result->span : std::nullopt, demands).run();
  if (demands.cpu_source.empty()) return std::nullopt;
  return CpuAudit{.findings = {{"cpu_artifacts_missing", "the package has no cpu folder"}},
                  .expected_sockets = hosts.size() * kSocketsPerHost};
}

Result<double> average_cpu_watts(const CpuSamples& samples, const std::set<std::string>& hosts, TimeSpan window,
                                 GapPolicy policy) {
  if (!samples.findings.empty()) return fail("{}", samples.findings[0].text);
  std::set<std::string> unheard = hosts;
  double joules = 0;
  for (const auto& [key, series] : samples.sockets) {
    const Curve* curve = socket_curve(series);
    if (!curve || !hosts.contains(key.host)) continue;
    if (const auto coverage = socket_coverage(key, *curve, window, policy); !coverage) {
      return fail("{}", coverage.error().text);
    }
    if (const auto doubt = doubt_about_socket(*curve, window))
      return fail("{} socket {} {}", key.host, key.socket, *doubt);
    joules += joules_in(*curve, window);
    unheard.erase(key.host);
  }
  if (!unheard.empty()) return fail("{} gave no samples", *unheard.begin());
  if (hosts.empty()) return fail("the package names no host");
  return joules / window.length();
}

}  // namespace srtctl::power
