#pragma once

#include "srtctl/plan/plan.hpp"
#include "srtctl/results/point.hpp"

namespace srtctl::inferencex {

/// Says how the results of one benchmark are labelled and named for InferenceX. If the caller's labels disagree with
/// what ran, the listing has what ran.
struct Listing {
  plan::Labels labels;
  plan::GpuCounts gpus;
  bool simulated = false;
  std::optional<double> acceptance_length;
  Words disagreements;  // Each names both values.

  /// Returns the exported name of a file or folder. Workflows drop any mark inside a file, so the name must show that a
  /// job was simulated.
  std::string name_of(std::string_view file) const;
  /// Returns the stem of a point's file names. `is_alone` says that the benchmark publishes no other point.
  std::string stem_of(const results::Point& point, bool is_alone) const;
};

/// Fails if the labels' result name cannot name a file.
Result<Listing> listing_of(const plan::Plan& plan, const plan::Benchmark& benchmark, plan::Labels claimed);

/// Chooses one point for each concurrency. That is the first point that can be published, and a point with power is
/// preferred.
std::vector<results::Point> points_to_publish(const std::vector<results::Point>& points);

}  // namespace srtctl::inferencex
