#pragma once

// Chooses the line of one log that best explains why its step failed.

#include "srtctl/job/log_lines.hpp"
#include "srtctl/job/signatures.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::job {

/// How well a line explains a failure, from the least. Among equals the first is the cause, and the rest follow from
/// it.
enum class Strength {
  none,
  last_words,      // Of these the last counts.
  launcher_error,  // Slurm's own complaint.
  complaint,       // It has no level, but speaks of a failure.
  vague,           // An error that is only logged, or one that wraps another.
  consequence,     // Another process has failed.
  hint,            // A warning of a node's fault, or a logged echo of one.
  logged_known,    // It has a signature, but was not raised.
  raised,          // An exception that says something of its own.
  raised_probe,    // The same, with a signature of that weight.
  raised_known,
  decisive,
};

struct Finding {
  Strength strength = Strength::none;
  std::string evidence;
  std::optional<plan::Signature> signature;
  bool may_be_an_echo = true;  // The cause may be in another log.
};

/// Lines that their process survived are left out.
Finding find_root_cause(const std::vector<LogLine>& lines, std::span<const plan::Signature> of_site);

/// Why a server that lives on has failed requests since it became ready.
Finding find_request_failure(const std::vector<LogLine>& lines, std::span<const plan::Signature> of_site);

/// Whether a process has announced its crash or has aborted, whether or not its step has ended.
bool shows_a_crash(const std::vector<LogLine>& lines);

const plan::Signature* site_signature(std::string_view line, std::span<const plan::Signature> of_site);
plan::Signature as_signature(const KnownSignature& known);

}  // namespace srtctl::job
