#pragma once

#include <string>

#include "srtctl/plan/plan.hpp"

namespace srtctl::job {

/// Knows the secret values of a job, and takes them out of whatever is shown or shared.
class SecretMask {
 public:
  /// Learns from the plan and from this process's environment.
  explicit SecretMask(const plan::Plan& plan);

  /// Learns the values that follow a secret's name in `text`: `HF_TOKEN: v`, `HF_TOKEN=v`, `--api-key v`.
  void learn_from(std::string_view text);

  bool is_empty() const { return values_.empty(); }
  std::string apply(std::string_view text) const;
  plan::Plan apply(plan::Plan plan) const;

 private:
  void learn(std::string_view name, std::string_view value);
  void learn_from(const TextMap& variables);

  Words values_;  // Longest first, since one may contain another.
};

}  // namespace srtctl::job
