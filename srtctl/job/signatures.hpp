#pragma once

// The known error messages, and the fault that each one means. A cluster file adds its own under `log_signatures`.

#include <span>
#include <string_view>

#include "srtctl/record/verdict.hpp"

namespace srtctl::job {

/// How a signature ranks against the other errors of the same failure.
enum class Weight {
  echo,      // A fault on another node causes it too, so the other logs are searched first.
  probe,     // Programs provoke it on purpose, so any other signature outranks it.
  ordinary,  // The first such error is the cause.
  decisive,  // Only the node can cause it, so the other errors follow from it.
};

struct KnownSignature {
  std::string_view pattern;  // A regular expression, searched for in the lower-case line.
  record::Fault kind;
  record::Retry retry;
  std::string_view help;
  Weight weight = Weight::ordinary;
};

/// The end of the loader's line "version `GLIBC_2.34' not found (required by /srtctl/bin/srtctl)".
constexpr std::string_view kProgramNeedsNewerGlibc = "not found (required by /srtctl/bin/srtctl)";
constexpr std::string_view kOldGlibcHelp =
    "the image's glibc is too old for /srtctl/bin/srtctl; give the benchmark an image with glibc 2.34 or newer (Ubuntu "
    "22.04, RHEL 9) in `benchmark.container_image`; if it has one, use srtctl's portable build";
constexpr std::string_view kMoreHostMemory = "ask for more with `sbatch_directives.mem`; \"0\" is all of it";

/// Finds the signature that says why a program failed.
const KnownSignature* program_signature(std::string_view line);
/// Finds the signature that says why a container did not start. An unknown reason counts as the recipe's fault. Blaming
/// the node for a broken image would exclude every node of a sweep in turn.
const KnownSignature* container_signature(std::string_view line);
/// The runtime prints these lines before or after its real reason, so they count only if that reason is not recognised.
const KnownSignature* import_signature(std::string_view line);

std::span<const KnownSignature> program_signatures();

// These two take a LogLine's message, which is in lower case.
/// Whether the message is an error that only wraps another error of the same log.
bool is_a_wrapper(std::string_view message);
/// Whether the message is what a process logs when a peer has failed. The cause may then be in the peer's log.
bool is_a_consequence(std::string_view message);

}  // namespace srtctl::job
