#include "srtctl/bench/prompts.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "srtctl/bench/dataset.hpp"
#include "srtctl/bench/draws.hpp"

namespace srtctl::bench {
namespace {

struct DrawnBatch {
  Batch batch;
  std::vector<int> first_ids;
};

DrawnBatch draw_batch(const plan::Workload& workload, Selection selection, double rate, int vocabulary,
                      int template_tokens) {
  Draws draws(selection.seed);
  const auto inputs = draws.lengths(selection.count, workload.isl - template_tokens, workload.random_range_ratio);
  const auto outputs = draws.lengths(selection.count, workload.osl, workload.random_range_ratio);
  DrawnBatch drawn{.first_ids = draws.integers(selection.count, 0, vocabulary - 1)};
  drawn.batch.release_times = draws.arrivals(selection.count, rate);
  for (std::size_t i = 0; i < selection.count; ++i) {
    drawn.first_ids[i] = static_cast<int>((drawn.first_ids[i] + i) % vocabulary);
    // A ratio near 0 draws empty prompts and outputs, which servers refuse.
    drawn.batch.requests.push_back(
        {.prompt_tokens = std::max(inputs[i], 1) + template_tokens, .output_tokens = std::max(outputs[i], 1)});
  }
  return drawn;
}

/// A prompt is a run of consecutive ids, and so a slice of the whole vocabulary written out once.
class IdPrompts : public PromptSource {
 public:
  explicit IdPrompts(const plan::Workload& workload) : workload_(workload) {
    for (int id = 0; id < workload.vocab_size; ++id) {
      starts_.push_back(all_ids_.size());
      all_ids_ += fmt::format_int(id).c_str();
      all_ids_ += ',';
    }
    starts_.push_back(all_ids_.size());
  }

  Result<Batch> batch(Selection selection, double request_rate) const override {
    DrawnBatch drawn = draw_batch(workload_, selection, request_rate, workload_.vocab_size, 0);
    for (Request& request : drawn.batch.requests) request.exact_prompt_tokens = request.prompt_tokens;
    drawn.batch.append_prompt = [this, requests = drawn.batch.requests, first_ids = std::move(drawn.first_ids)](
                                    std::size_t index, std::string& body) {
      append_ids(first_ids[index], requests[index].prompt_tokens, body);
      return Result<>();
    };
    return std::move(drawn.batch);
  }

 private:
  void append_ids(int first, int count, std::string& body) const {
    body += '[';
    for (; count > 0; first = 0) {
      const int taken = std::min(count, workload_.vocab_size - first);
      body.append(all_ids_, starts_[first], starts_[first + taken] - starts_[first]);
      count -= taken;
    }
    body.back() = ']';
  }

  plan::Workload workload_;
  std::string all_ids_;
  std::vector<std::size_t> starts_;
};

/// What the prompt script wrote for each selection: a JSON string a line, and an index of those lines.
class TextPrompts : public PromptSource {
 public:
  explicit TextPrompts(plan::Workload workload) : workload_(std::move(workload)) {}

  Result<Batch> batch(Selection selection, double request_rate) const override {
    const Path texts = workload_.prompt_folder / fmt::format("{}_{}.jsonl", selection.seed, selection.count);
    const auto index = read_json_file(Path(texts).replace_extension(".json"));
    if (!index) return fail("the prompts were not prepared: {}", index.error().message);
    const auto number = [](const Json& value) { return static_cast<int>(value.integer().value_or(0)); };
    const int vocabulary = number((*index)["vocab_size"]);
    const int template_tokens = number((*index)["template_tokens"]);
    const Json::Array& rows = (*index)["prompts"].items();
    if (vocabulary < 1 || template_tokens >= workload_.isl || rows.size() != selection.count) return mismatch(texts);

    DrawnBatch drawn = draw_batch(workload_, selection, request_rate, vocabulary, template_tokens);
    std::vector<std::size_t> starts = {0};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (number(rows[i]["first_id"]) != drawn.first_ids[i]) return mismatch(texts);
      drawn.batch.requests[i].exact_prompt_tokens = number(rows[i]["tokens"]);
      starts.push_back(starts.back() + number(rows[i]["bytes"]));
    }
    if (starts.back() != size_of_file(texts)) return mismatch(texts);

    const auto file = std::make_shared<Descriptor>(TRY(open_file(texts, O_RDONLY)));
    ::posix_fadvise(file->get(), 0, 0, POSIX_FADV_WILLNEED);
    drawn.batch.append_prompt = [file, texts, starts = std::move(starts)](std::size_t at,
                                                                          std::string& body) -> Result<> {
      const std::size_t size = starts[at + 1] - starts[at];
      body.resize(body.size() + size);
      const auto read = ::pread(file->get(), &body[body.size() - size], size, static_cast<off_t>(starts[at]));
      if (std::cmp_not_equal(read, size)) return fail_errno("read", texts.native());
      return {};
    };
    return std::move(drawn.batch);
  }

 private:
  static Failure mismatch(const Path& texts) { return fail("{} does not hold the prompts of this benchmark", texts); }

  plan::Workload workload_;
};

}  // namespace

Selection measured_requests(const plan::Workload& workload, int concurrency) {
  return {.seed = 0, .count = static_cast<std::size_t>(concurrency) * workload.num_prompts_mult};
}

Selection warmup_requests(const plan::Workload& workload, int concurrency) {
  return {.seed = 1, .count = static_cast<std::size_t>(concurrency) * workload.num_warmup_mult};
}

Result<std::unique_ptr<PromptSource>> open_prompts(const plan::Benchmark& benchmark) {
  const plan::Workload& workload = benchmark.load;
  if (!workload.dataset_file.empty()) return open_dataset(benchmark);
  if (workload.prompt_mode == plan::PromptMode::ids) return std::make_unique<IdPrompts>(workload);
  return std::make_unique<TextPrompts>(workload);
}

Words prompt_script_arguments(const plan::Benchmark& benchmark, const Path& folder) {
  const plan::Workload& workload = benchmark.load;
  Words arguments = {"--tokenizer=" + workload.tokenizer, fmt::format("--isl={}", workload.isl),
                     fmt::format("--osl={}", workload.osl),
                     "--range-ratio=" + format_float(workload.random_range_ratio), "--output=" + folder.native()};
  if (!workload.custom_tokenizer.empty()) arguments.push_back("--custom-tokenizer=" + workload.custom_tokenizer);
  if (workload.use_chat_template) arguments.emplace_back("--chat-template");
  const auto add = [&](Selection selection) {
    if (selection.count > 0) add_once(arguments, fmt::format("{}_{}", selection.seed, selection.count));
  };
  add(kTrialRequest);
  for (const int concurrency : benchmark.concurrencies) {
    add(warmup_requests(workload, concurrency));
    add(measured_requests(workload, concurrency));
  }
  return arguments;
}

}  // namespace srtctl::bench
