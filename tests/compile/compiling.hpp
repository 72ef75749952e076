#pragma once

#include "srtctl/compile/compile.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

/// Compiles `text`. Each of `edits` is a `--set`, or an `--unset` if it has no `=`.
compile::Compilation compiled(const std::string& text, const Words& edits = {}, compile::Settings settings = {});

/// The text of a file in recipes/examples/.
std::string example(const std::string& name);

/// Resolves the plan of the first variant as job 7, on the nodes n0, n1... with the addresses 10.0.0.0, 10.0.0.1... The
/// variant must have a plan.
plan::Plan planned(const compile::Compilation& compilation);
plan::Plan on_numbered_hosts(const plan::Plan& plan);

const plan::Step& step_of(const plan::Plan& plan, std::string_view name);

/// "error[name] message", for each finding.
Words findings_of(const compile::Compilation& compilation);

}  // namespace srtctl::test
