#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "srtctl/plan/benchmark.hpp"

namespace srtctl::bench {

/// Which requests a run sends. The same seed and count always give the same ones.
struct Selection {
  std::uint32_t seed = 0;
  std::size_t count = 0;
  std::size_t prepared = count;           // They are the first of so many texts. More only in a search.
  std::optional<std::uint64_t> openings;  // Their stream. Without one, they are sa-bench's own prompts.

  bool operator==(const Selection&) const = default;
};

Selection measured_requests(const plan::Benchmark& benchmark, int concurrency);
/// Other prompts than the measured ones, so that no prefix cache holds those.
Selection warmup_requests(const plan::Benchmark& benchmark, int concurrency);
/// The one request that is sent before all others.
constexpr Selection kTrialRequest{.seed = 2, .count = 1};

struct Request {
  int prompt_tokens = 0;  // The nominal length, which the result counts.
  int output_tokens = 0;
  std::optional<int> exact_prompt_tokens;  // What the server should count, where that is known.
  int shared_tokens = 0;                   // What a prefix cache may rightly hold of it.
  bool is_estimate = false;                // Whether `prompt_tokens` is only guessed from its text.
};

/// The requests of one run. A prompt is made or read only when its turn comes.
struct Batch {
  std::vector<Request> requests;
  std::vector<double> release_times;  // Seconds into the run.
  /// Appends the prompt of a request, as a JSON value.
  std::function<Result<>(std::size_t index, std::string& body)> append_prompt;
  Words notes;
};

/// A source must outlive its batches.
class PromptSource {
 public:
  virtual ~PromptSource() = default;
  virtual Result<Batch> batch(Selection selection, double request_rate) const = 0;
};

/// Appends `size` bytes of `file`, from `offset` on.
Result<> append_from_file(const Descriptor& file, std::size_t offset, std::size_t size, std::string& body);

/// Token ids, prepared texts or a data set, as the benchmark says.
Result<std::unique_ptr<PromptSource>> open_prompts(const plan::Benchmark& benchmark);

constexpr std::string_view kPromptScript = "prepare_prompts.py";

/// The arguments with which the prompt script writes every text of this benchmark into `folder`.
Words prompt_script_arguments(const plan::Benchmark& benchmark, const Path& folder);

}  // namespace srtctl::bench
