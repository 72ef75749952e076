#pragma once

// A prefix cache recognises a prompt by its first tokens. So the client replaces the first few tokens of each random
// prompt by a unique opening, and no server gets the same prompt twice. The prompts keep their lengths.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "srtctl/plan/benchmark.hpp"

namespace srtctl::bench {

/// Which requests a run sends. The same seed and count always give the same ones.
struct Selection {
  std::uint32_t seed = 0;
  std::size_t count = 0;
  /// The number of prepared texts, of which the run sends the first `count`. It is higher than `count` only in a
  /// search.
  std::size_t prepared = count;
  std::optional<std::uint64_t> openings;  // The stream of openings. If absent, sa-bench's prompts are sent unchanged.
};

/// Returns the stream of openings for one run of a benchmark. Equal arguments give the same stream.
std::uint64_t stream_of(std::uint32_t seed, std::string_view run_name);

Selection measured_requests(const plan::Benchmark& benchmark, int concurrency);
/// The warm-up uses other prompts than the measured run, so that it does not put the measured prompts into a prefix
/// cache.
Selection warmup_requests(const plan::Benchmark& benchmark, int concurrency);
/// The one request that is sent before all others.
constexpr Selection kTrialRequest{.seed = 2, .count = 1};

struct Request {
  int prompt_tokens = 0;  // The nominal length, which the result counts.
  int output_tokens = 0;
  std::optional<int> exact_prompt_tokens;  // What the server should count, where that is known.
  int shared_tokens = 0;                   // The tokens of the prompt that may legitimately be in a prefix cache.
  bool is_estimate = false;                // Whether `prompt_tokens` is only estimated from the prompt's text.
};

/// The requests of one run. A prompt is made or read only when its turn comes.
struct Batch {
  std::vector<Request> requests;
  std::vector<double> release_times;  // Seconds into the run.
  /// Appends the prompt of a request, as a JSON value.
  std::function<Result<>(std::size_t index, std::string& body)> append_prompt;
  Words notes;
};

/// Makes the requests of a run. A source must outlive its batches.
using PromptSource = std::function<Result<Batch>(Selection, double request_rate)>;

/// Appends `size` bytes of `file`, from `offset` on.
Result<> append_from_file(const Descriptor& file, std::size_t offset, std::size_t size, std::string& body);

/// Opens the benchmark's source of prompts: token ids, prepared texts or a data set.
Result<PromptSource> open_prompts(const plan::Benchmark& benchmark);
/// The prompts of the JSON Lines file `workload.dataset_file`, in sa-bench's shuffled order.
Result<PromptSource> open_dataset(const plan::Benchmark& benchmark);

constexpr std::string_view kPromptScript = "prepare_prompts.py";

/// The arguments with which the prompt script writes every text of this benchmark into `folder`.
Words prompt_script_arguments(const plan::Benchmark& benchmark, const Path& folder);

}  // namespace srtctl::bench
