#pragma once

// Lints are findings about a job that can be planned, but that would fail or mislead. A recipe can silence each of
// them, even an error.

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Checks GPUs, nodes and ports.
void lint_resources(const Job& job);
/// Checks the engines' settings against each other and against the benchmark.
void lint_serving(const Job& job);
/// Checks the time limit and the grace period.
void lint_durations(const Job& job);
/// Checks what is risky in any recipe: secrets, sudo, YAML 1.1 spellings, and a Dynamo version that nobody chose.
void lint_hygiene(const recipe::Recipe& recipe, Diagnostics& findings);

/// Checks the command line and the counter file of the dcgm-exporter that measures power. A step that starts the
/// exporter through a script is not checked.
void lint_dcgm_exporter(const Job& job, const plan::Step& step);

/// Reports a name that pyxis would look up in a registry, although the user means a file or an alias.
void lint_image_name(const Job& job, const std::string& name, Span place);

/// Drops the findings that a comment `# srtctl: allow NAME, NAME` in `source` covers. The comment may be on the
/// finding's line, on the line above, or above the file's first key. With `warnings_only`, errors are kept.
void drop_silenced(Diagnostics& findings, const Source& source, bool warnings_only);

}  // namespace srtctl::compile
