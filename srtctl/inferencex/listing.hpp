#pragma once

#include "srtctl/plan/plan.hpp"
#include "srtctl/results/point.hpp"

namespace srtctl::inferencex {

/// How the results of one benchmark are labelled and named for InferenceX. Where the caller's labels disagree with what
/// ran, what ran counts.
struct Listing {
  plan::Labels labels;
  plan::GpuCounts gpus;
  bool simulated = false;
  std::optional<double> acceptance_length;
  Words disagreements;  // Each names both values.

  /// The name of a file or folder. Workflows drop any mark inside a file, so the name must tell that it is simulated.
  std::string name_of(std::string_view file) const;
  /// What a point's files are named after. `is_alone` says that the benchmark publishes no other point.
  std::string stem_of(const results::Point& point, bool is_alone) const;
};

/// Fails if the labels' result name cannot name a file.
Result<Listing> listing_of(const plan::Plan& plan, const plan::Benchmark& benchmark, plan::Labels claimed);

/// The points that are published: of those with one concurrency, the first that can be, and by preference with power.
std::vector<results::Point> points_to_publish(const std::vector<results::Point>& points);

}  // namespace srtctl::inferencex
