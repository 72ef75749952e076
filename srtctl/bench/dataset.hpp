#pragma once

#include "srtctl/bench/prompts.hpp"

namespace srtctl::bench {

/// The prompts of the JSON Lines file `workload.dataset_file`, in sa-bench's shuffled order.
Result<std::unique_ptr<PromptSource>> open_dataset(const plan::Benchmark& benchmark);

}  // namespace srtctl::bench
