#pragma once

// Finds the versions that a recipe reveals in the names of its images, in `dynamo` or in `identity`. Older engines
// refuse some flags that srtctl passes, so srtctl warns before a job is wasted.

#include <array>

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

using Release = std::array<int, 3>;

struct Version {
  std::string product;  // As messages name it: "vLLM 0.21.0".
  Release release{};
  int nightly = 0;  // The date of a nightly build, as in 20260614.
  Span place;       // Where the recipe reveals it.
};

/// The first version that has some feature.
struct Since {
  Release release;
  int nightly = 0;  // The date of the first nightly build of that release that had the feature.
};

/// The version in the tag of the role's image, if one of `names` stands before it.
std::optional<Version> image_version(const Job& job, const recipe::Role& role, std::string_view product,
                                     Literals names);

/// The version that `identity.frameworks` gives for `package`.
std::optional<Version> stated_version(const Job& job, std::string_view product, std::string_view package);

/// The Dynamo that is installed for the role's workers, else the one that their image has.
std::optional<Version> dynamo_version(const Job& job, const recipe::Role& role);

/// Warns if `version` is known and too old. In the message, `problem` follows the product's name: "has no `--flag`".
void warn_if_older(Job& job, const std::optional<Version>& version, Since since, std::string_view problem,
                   std::string_view remedy);

}  // namespace srtctl::compile
