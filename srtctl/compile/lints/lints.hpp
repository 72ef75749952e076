#pragma once

// Findings about a job that can be planned, but would fail or mislead. A recipe can silence each, errors too.

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// GPUs, nodes and ports.
void lint_resources(const Job& job, Diagnostics& findings);
/// The engines' settings, against each other and against the benchmark.
void lint_serving(const Job& job, Diagnostics& findings);
/// The time limit and the grace period.
void lint_durations(const Job& job, Diagnostics& findings);
/// What is risky in any file: secrets, sudo, old spellings, a Dynamo that nobody chose.
void lint_hygiene(const recipe::Recipe& recipe, Diagnostics& findings);

/// A name that pyxis would look for in a registry, but that is meant as a file or as an alias.
void lint_image_name(const Job& job, const std::string& name, Span place);

/// Drops the findings that a comment `# srtctl: allow NAME, NAME` in `source` covers: on their line, on the line above
/// it, or above the file's first key. With `warnings_only`, errors stay.
void drop_silenced(Diagnostics& findings, const Source& source, bool warnings_only);

}  // namespace srtctl::compile
