#pragma once

#include <string_view>

#include "srtctl/base/result.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::launch {

/// The names in a Slurm host list such as `n[08-10,3],x[1-2]y[1-2]`, in the order written.
Result<Words> expand_host_list(std::string_view list);

}  // namespace srtctl::launch
