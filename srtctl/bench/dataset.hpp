#pragma once

#include "srtctl/bench/prompts.hpp"

namespace srtctl::bench {

/// The prompts of the JSON Lines file `settings.dataset_file`, in sa-bench's shuffled order.
Result<std::unique_ptr<PromptSource>> open_dataset(const Settings& settings);

}  // namespace srtctl::bench
