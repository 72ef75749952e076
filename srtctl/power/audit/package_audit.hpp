#pragma once

// The part of the audit that all points of a package share.

#include "srtctl/power/audit/evidence.hpp"

namespace srtctl::power {

struct PackageAudit {
  Package package;
  Json manifest;                      // Null if there is none to read.
  std::optional<Finding> unreadable;  // Why there is no evidence.
  std::optional<Evidence> evidence;
  Findings failures;  // All failures except those of single windows.

  bool simulated() const { return manifest["simulated"] == Json(true); }
  std::optional<bool> stored_verdict() const { return manifest["publication_valid"].boolean(); }
  /// Whether the package may be published; absent without a manifest.
  std::optional<bool> recomputed_verdict() const;
  /// Returns `failures`, and then the findings of each window with the name of the window's point.
  Findings all_failures() const;
};

/// With `honour_sample_loss`, the collector's rule on lost samples applies too. InferenceX's validator does not apply
/// that rule.
PackageAudit audit_package(const Package& package, GapPolicy gap_policy, bool honour_sample_loss = false);

/// Audits a package whose manifest and evidence the caller has already.
PackageAudit audit_package(const Package& package, Json manifest, Evidence evidence);

/// False if the samples are not those whose digest the manifest states.
bool has_its_own_samples(const PackageAudit& audit);

}  // namespace srtctl::power
