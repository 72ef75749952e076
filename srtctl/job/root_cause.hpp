#pragma once

// Chooses the line of one log that best explains why its step failed.

#include "srtctl/job/log_lines.hpp"
#include "srtctl/job/signatures.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::job {

/// How well a line explains a failure, from the weakest to the strongest. Among lines of equal strength, the first is
/// the cause and the rest follow from it.
enum class Strength {
  none,
  last_words,      // Of these lines, the last counts and not the first.
  launcher_error,  // Slurm's own complaint.
  complaint,       // The line has no level, but speaks of a failure.
  vague,           // An error that is only logged, or one that wraps another.
  consequence,     // Another process has failed.
  hint,            // A warning of a node's fault, or a logged echo of one.
  logged_known,    // The line has a signature, but is not an exception.
  raised,          // An exception with a message of its own.
  raised_probe,    // An exception whose signature has the weight `probe`.
  raised_known,
  decisive,
};

struct Finding {
  Strength strength = Strength::none;
  std::string evidence;
  std::optional<plan::Signature> signature;
  bool may_be_an_echo = true;  // The cause may be in another log.
};

/// Finds the line that best explains the failure. It ignores lines after which their process went on working.
Finding find_root_cause(const std::vector<LogLine>& lines, std::span<const plan::Signature> of_site);

/// Finds why a server that is still running has failed requests since it became ready.
Finding find_request_failure(const std::vector<LogLine>& lines, std::span<const plan::Signature> of_site);

/// Whether a process has announced its crash or has aborted, whether or not its step has ended.
bool shows_a_crash(const std::vector<LogLine>& lines);

const plan::Signature* site_signature(std::string_view line, std::span<const plan::Signature> of_site);
plan::Signature as_signature(const KnownSignature& known);

}  // namespace srtctl::job
