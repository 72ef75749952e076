#pragma once

// The part of the audit that all points of a package share.

#include "srtctl/power/audit/evidence.hpp"

namespace srtctl::power {

struct PackageAudit {
  Package package;
  Json manifest;                      // Null if there is none to read.
  std::optional<Finding> unreadable;  // Why there is no evidence.
  std::optional<Evidence> evidence;
  Findings failures;  // All but those of the windows' audits.

  bool simulated() const { return manifest["simulated"] == Json(true); }
  std::optional<bool> stored_verdict() const { return manifest["publication_valid"].boolean(); }
  /// Whether the package may be published; absent without a manifest.
  std::optional<bool> recomputed_verdict() const;
  /// `failures` and the findings of each window, which then name its point.
  Findings all_failures() const;
};

/// `honour_sample_loss`: take the collector's own rule on lost samples into account, as the format's audit does not.
PackageAudit audit_package(const Package& package, GapPolicy gap_policy, bool honour_sample_loss = false);

/// The same, for a manifest and evidence that are in hand.
PackageAudit audit_package(const Package& package, Json manifest, Evidence evidence);

/// False if the samples are not those whose digest the manifest states.
bool has_its_own_samples(const PackageAudit& audit);

}  // namespace srtctl::power
