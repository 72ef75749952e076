#pragma once

// Keeps a job's secrets out of everything that other users can see. The files that a job runs from hold the secrets,
// and only their owner can read those files. Every other copy of the recipe and the plan is masked when it is written.
// Engines may print secrets, so `logs/` is closed to other users while a job with secrets runs. It is opened again once
// it has been masked.

#include <string>

#include "srtctl/base/secrets.hpp"
#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::job {

class SecretMask : public Secrets {
 public:
  /// Learns the secrets in the plan and in this process's environment.
  explicit SecretMask(const plan::Plan& plan);
  /// Also learns the secrets in the job's recipe, whose other variants may have secrets that the plan lacks.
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
