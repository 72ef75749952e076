#pragma once

// Keeps a job's secrets out of all that others can see. The files that a job runs from hold them, and only their owner
// can read those. Every other copy of the recipe and of the plan is masked when it is written. Engines print what they
// like, so `logs/` is closed to others while a job with secrets runs, and is opened again once it has been masked.

#include <string>

#include "srtctl/base/secrets.hpp"
#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::job {

class SecretMask : public Secrets {
 public:
  /// Learns from the plan and from this process's environment.
  explicit SecretMask(const plan::Plan& plan);
  /// Learns from the job's recipe too, which may have secrets that the plan does not: those of its other variants.
  SecretMask(const plan::Plan& plan, const record::JobDirectory& job);

  void learn_from_recipe(const std::string& yaml);

  using Secrets::apply;
  plan::Plan apply(plan::Plan plan) const;
  Json apply_to_json(Json value) const;
  /// Masks the values of the parsed recipe, however they were quoted, and then its comments.
  std::string apply_to_recipe(const std::string& yaml) const;

  /// Neither does anything for a job without secrets.
  Result<> close_logs(const record::JobDirectory& job) const;
  Result<> mask_and_open_logs(const record::JobDirectory& job) const;
};

}  // namespace srtctl::job
