#pragma once

// InferenceX's validator wants a package with exactly one window for each concurrency, and refuses all of it if one
// window is faulty. A job keeps a single stream of samples for all its benchmarks and repeats, so each export gets a
// package that is cut from the job's.

#include "srtctl/power/audit/package_audit.hpp"
#include "srtctl/results/point.hpp"

namespace srtctl::inferencex {

/// Writes `target`, with all the samples of `source`, and the windows and results of those `points` that have sound
/// power. A package that has been tampered with, or that srtctl did not write, is copied as it is.
Result<> cut_package(const power::PackageAudit& source, const std::vector<results::Point>& points,
                     const power::Package& target);

}  // namespace srtctl::inferencex
