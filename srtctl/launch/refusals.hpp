#pragma once

// Interprets the answer of sbatch, of a site's wrapper around sbatch, or of a submit filter.

#include "srtctl/base/ordered_map.hpp"
#include "srtctl/process/run.hpp"

namespace srtctl::launch {

struct Accepted {
  std::string id;
  std::string cluster;  // Empty for the cluster that this machine belongs to.
};

struct Refusal {
  enum class Kind {
    of_the_job,
    no_answer,   // The job may have been queued all the same, and another try may succeed.
    queue_full,  // The account has as many jobs as it may.
    policy,      // Slurm gives the same message for a full queue, and for a job that is too large or too long.
  };

  Kind kind = Kind::of_the_job;
  std::string said;  // In sbatch's own words.
  Words blamed;      // The options that the refusal is about. Empty if that is unknown.
  Error error;       // For the user: sbatch's message, and the settings that caused it.
};

using Answer = tl::expected<Accepted, Refusal>;

/// `directives` and `environment` are what sbatch was given.
Answer read_answer(const process::Output& sbatch, const TextMap& directives, const TextMap& environment);

/// Whether sbatch would refuse the directives `other` for the same reason that it refused `refused`.
bool would_be_refused_alike(const Refusal& refusal, const TextMap& refused, const TextMap& other);

/// Whether a message of one of Slurm's commands says that the controller did not answer.
bool is_controller_trouble(std::string_view message);

}  // namespace srtctl::launch
