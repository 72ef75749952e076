#pragma once

// This folder holds all that exists only for InferenceX's GitHub workflows. They describe a job to its launcher in some
// forty environment variables, and expect its results under names of their own. The variables are turned into typed
// values here, once, and nothing else in srtctl interprets them.

#include "srtctl/plan/labels.hpp"

namespace srtctl::inferencex {

/// What a workflow's variables ask of a job.
struct Workflow {
  bool run_eval = false;               // An eval follows the benchmark.
  bool eval_only = false;              // An eval runs in its place.
  std::string workspace;               // The project's checkout, which containers get as /infmax-workspace.
  std::optional<plan::Labels> labels;  // Absent unless RESULT_FILENAME is set, as it is in a workflow.
};

Workflow read_workflow(const TextMap& variables);

/// Returns the variables that InferenceX's eval scripts read.
TextMap variables_for_eval(const TextMap& variables);

/// The variable from which InferenceX's benchmark scripts take their concurrencies.
constexpr std::string_view kConcurrencyList = "CONC_LIST";

/// Whether a variable only tells the client or the eval what to do, or names its results.
bool is_for_the_client(std::string_view variable);

/// Whether such a variable changes with a row's list of concurrencies, and says nothing else about the work.
bool follows_the_points(std::string_view variable);

/// Returns `name` if it has at most `limit` bytes. Otherwise returns its start and a digest of the whole name, in
/// `limit` bytes.
std::string capped_name(const std::string& name, std::size_t limit);

}  // namespace srtctl::inferencex
