#pragma once

// For callers that cannot hold the plans of thousands of variants at once.

#include "srtctl/compile/compile.hpp"

namespace srtctl::compile {

/// Called with each variant that has a plan, on any thread. It may move the plan away. Of the file, it may read all but
/// the other variants.
using PlanTaker = std::function<void(const Compilation& file, Variant&)>;

/// Like compile(), but each plan goes to `take` as soon as it is made, and the result keeps neither it nor its YAML.
/// With an empty `take` the result keeps them all.
Compilation compile_each_variant(Source source, std::string_view selector, const Settings& settings,
                                 const PlanTaker& take);

}  // namespace srtctl::compile
