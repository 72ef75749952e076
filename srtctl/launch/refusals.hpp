#pragma once

// What sbatch, a site's wrapper around it or a submit filter has answered, and what follows from that.

#include "srtctl/base/ordered_map.hpp"
#include "srtctl/process/run.hpp"

namespace srtctl::launch {

struct Accepted {
  std::string id;
  std::string cluster;  // Empty: the one that this machine belongs to.
};

struct Refusal {
  enum class Kind {
    of_the_job,
    no_answer,   // The job may have been queued all the same, and another try may succeed.
    queue_full,  // The account has as many jobs as it may.
    policy,      // One text serves a full queue and a job that is too large or too long.
  };

  Kind kind = Kind::of_the_job;
  std::string said;  // In sbatch's own words.
  Words blamed;      // The options that it is about. None if that cannot be told.
  Error error;       // For the user: what was said, and the settings that caused it.
};

using Answer = tl::expected<Accepted, Refusal>;

/// `directives` and `environment` are what sbatch was given.
Answer read_answer(const process::Output& sbatch, const TextMap& directives, const TextMap& environment);

/// Whether sbatch would refuse the directives `other` for the same reason that it refused `refused`.
bool would_be_refused_alike(const Refusal& refusal, const TextMap& refused, const TextMap& other);

/// Whether a message of one of Slurm's commands says that the controller did not answer.
bool is_controller_trouble(std::string_view message);

}  // namespace srtctl::launch
