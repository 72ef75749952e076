#pragma once

// The evidence is what a package's files prove. The collector stores the evidence in the manifest, and the audit
// computes it again from the files.

#include "srtctl/power/audit/benchmark_result.hpp"
#include "srtctl/power/audit/windows.hpp"
#include "srtctl/power/package/samples.hpp"

namespace srtctl::power {

struct CoverageRules {
  GapPolicy gap_policy = GapPolicy::strict;
  /// If set, a window may lose at most 5 % of the samples that this interval should give.
  std::optional<double> sample_interval;
};

/// How well the samples cover one expected window.
struct WindowAudit {
  WindowKey key;
  std::optional<MarkedWindow> window;
  std::optional<BenchmarkResult> result;  // Present if the window is complete and agrees with it.
  Findings findings;
  Json::Object largest_gaps;  // By `host/uuid`; empty if there is a finding.
};

struct Evidence {
  Expectations expected;
  Samples samples;
  std::map<GpuKey, Role> roles;  // Empty if any GPU has two roles.
  bool groups_conflict = false;
  WindowScan scan;
  std::vector<WindowAudit> windows;
  Findings findings;  // All findings except those in `windows`.

  const WindowAudit* audit_of(const WindowKey& key) const { return find_by(windows, key, &WindowAudit::key); }
  /// The manifest's keys that hold this evidence, with their values.
  Json::Object for_manifest() const;
};

Evidence gather_evidence(const Package& package, Expectations expected, const CoverageRules& rules);

/// Describes a gap for people: "4.2 s from 2027-01-02 10:00:00 UTC".
std::string describe_gap(TimeSpan gap);

}  // namespace srtctl::power
