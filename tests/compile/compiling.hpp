#pragma once

#include "srtctl/compile/compile.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

/// `text` with `--set` for each of `edits`, or `--unset` for one without `=`.
compile::Compilation compiled(const std::string& text, const Words& edits = {}, compile::Settings settings = {});

/// The text of a file in recipes/examples/.
std::string example(const std::string& name);

/// The plan of the first variant, on nodes n0, n1... with addresses 10.0.0.0, 10.0.0.1... as job 7. It must have one.
plan::Plan planned(const compile::Compilation& compilation);
plan::Plan on_numbered_hosts(const plan::Plan& plan);

const plan::Step& step_of(const plan::Plan& plan, std::string_view name);

/// "error[name] message", for each finding.
Words findings_of(const compile::Compilation& compilation);

}  // namespace srtctl::test
