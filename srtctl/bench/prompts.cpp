#include "srtctl/bench/prompts.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "srtctl/base/sha256.hpp"
#include "srtctl/bench/draws.hpp"

namespace srtctl::bench {
namespace {

constexpr int kOpeningTokens = 4;

/// Returns the opening of one prompt, which is kOpeningTokens numbers below `alphabet`. Each `stream` has its own
/// openings. The openings of one stream all differ, as far as the alphabet allows.
std::vector<int> opening_of(std::uint64_t stream, std::size_t index, int alphabet) {
  // The tokens are the digits of a counter, lowest digit first, so consecutive prompts differ in their first token.
  std::uint64_t number = stream + index;
  std::vector<int> opening;
  for (int place = 0; place < kOpeningTokens; ++place, number /= alphabet)
    opening.push_back(static_cast<int>(number % alphabet));
  return opening;
}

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
  std::vector<bool> is_taken(vocabulary);
  for (std::size_t i = 0; i < selection.count; ++i) {
    drawn.first_ids[i] = static_cast<int>((drawn.first_ids[i] + i) % vocabulary);
    // Lengths are at least 1. A ratio near 0 would draw empty prompts and outputs, which servers refuse.
    drawn.batch.requests.push_back(
        {.prompt_tokens = std::max(inputs[i], 1) + template_tokens, .output_tokens = std::max(outputs[i], 1)});
    // Two of sa-bench's own prompts may start at the same id by chance.
    Request& request = drawn.batch.requests.back();
    request.shared_tokens =
        !selection.openings && is_taken[drawn.first_ids[i]] ? request.prompt_tokens : template_tokens + kOpeningTokens;
    is_taken[drawn.first_ids[i]] = true;
  }
  return drawn;
}

/// A prompt is a run of consecutive ids. So the whole vocabulary is written out once, and each prompt is a slice of
/// that text.
class IdPrompts {
 public:
  explicit IdPrompts(const plan::Workload& workload) : workload_(workload) {
    for (int id = 0; id < workload.vocab_size; ++id) {
      starts_.push_back(all_ids_.size());
      all_ids_ += fmt::format_int(id).c_str();
      all_ids_ += ',';
    }
    starts_.push_back(all_ids_.size());
  }

  Result<Batch> operator()(Selection selection, double request_rate) const {
    DrawnBatch drawn = draw_batch(workload_, selection, request_rate, workload_.vocab_size, 0);
    for (Request& request : drawn.batch.requests) request.exact_prompt_tokens = request.prompt_tokens;
    drawn.batch.append_prompt = [this, selection, requests = drawn.batch.requests,
                                 first_ids = std::move(drawn.first_ids)](std::size_t index, std::string& body) {
      std::vector<int> opening =
          selection.openings ? opening_of(*selection.openings, index, workload_.vocab_size) : std::vector<int>();
      const int length = requests[index].prompt_tokens;
      const int replaced = std::min(length, static_cast<int>(opening.size()));
      body += '[';
      for (int place = 0; place < replaced; ++place) append_ids(opening[place], 1, body);
      append_ids((first_ids[index] + replaced) % workload_.vocab_size, length - replaced, body);
      body.back() = ']';
      return Result<>();
    };
    return std::move(drawn.batch);
  }

 private:
  void append_ids(int first, int count, std::string& body) const {
    for (; count > 0; first = 0) {
      const int taken = std::min(count, workload_.vocab_size - first);
      body.append(all_ids_, starts_[first], starts_[first + taken] - starts_[first]);
      count -= taken;
    }
  }

  plan::Workload workload_;
  std::string all_ids_;
  std::vector<std::size_t> starts_;
};

/// Locates one line in a file of prepared texts, and the first tokens after the chat template within that line.
struct PreparedText {
  std::size_t offset = 0;
  int bytes = 0;
  int opening_start = 0;
  int opening_bytes = 0;
};

/// Reads the files that the prompt script wrote for each selection. One file has a JSON string on each line, and
/// another is an index of those lines.
Result<Batch> text_batch(const plan::Workload& workload, Selection selection, double request_rate) {
  const Path texts = workload.prompt_folder / fmt::format("{}_{}.jsonl", selection.seed, selection.prepared);
  const auto mismatch = [&] { return fail("{} does not hold the prompts of this benchmark", texts); };
  const auto index = read_json_file(Path(texts).replace_extension(".json"));
  if (!index) return fail("the prompts were not prepared: {}", index.error().message);
  const auto number = [](const Json& value) { return static_cast<int>(value.integer().value_or(0)); };
  const int vocabulary = number((*index)["vocab_size"]);
  const int template_tokens = number((*index)["template_tokens"]);
  const Json::Array& rows = (*index)["prompts"].items();
  if (vocabulary < 1 || template_tokens >= workload.isl || rows.size() != selection.prepared) return mismatch();

  DrawnBatch drawn = draw_batch(workload, selection, request_rate, vocabulary, template_tokens);
  std::vector<PreparedText> places;
  std::size_t end = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Json& row = rows[i];
    if (selection.count == selection.prepared && number(row["first_id"]) != drawn.first_ids[i]) return mismatch();
    if (i < selection.count) drawn.batch.requests[i].exact_prompt_tokens = number(row["tokens"]);
    places.push_back({end, number(row["bytes"]), number(row["opening_start"]), number(row["opening_bytes"])});
    end += places.back().bytes;
  }
  const Words words = mapped((*index)["words"].items(), &Json::text);
  if (end != size_of_file(texts) || words.empty()) return mismatch();

  const auto file = std::make_shared<Descriptor>(TRY(open_file(texts, O_RDONLY)));
  ::posix_fadvise(file->get(), 0, 0, POSIX_FADV_WILLNEED);
  drawn.batch.append_prompt = [file, selection, words, places = std::move(places)](std::size_t at,
                                                                                   std::string& body) -> Result<> {
    const std::size_t start = body.size();
    TRY(append_from_file(*file, places[at].offset, places[at].bytes, body));
    if (!selection.openings) return {};
    std::string opening;
    for (const int word : opening_of(*selection.openings, at, static_cast<int>(words.size()))) opening += words[word];
    body.replace(start + places[at].opening_start, places[at].opening_bytes, opening);
    return {};
  };
  return std::move(drawn.batch);
}

Selection selection_for(const plan::Benchmark& benchmark, std::uint32_t seed, std::size_t per_slot, int concurrency) {
  return {seed, per_slot * concurrency, per_slot * (benchmark.search ? benchmark.search->high : concurrency)};
}

}  // namespace

std::uint64_t stream_of(std::uint32_t seed, std::string_view run_name) {
  constexpr int kHexDigits = 15;
  return std::stoull(sha256(fmt::format("{} {}", seed, run_name)).substr(0, kHexDigits), nullptr, 16);
}

Selection measured_requests(const plan::Benchmark& benchmark, int concurrency) {
  return selection_for(benchmark, 0, benchmark.load.num_prompts_mult, concurrency);
}

Selection warmup_requests(const plan::Benchmark& benchmark, int concurrency) {
  return selection_for(benchmark, 1, benchmark.load.num_warmup_mult, concurrency);
}

Result<> append_from_file(const Descriptor& file, std::size_t offset, std::size_t size, std::string& body) {
  body.resize(body.size() + size);
  const auto read = ::pread(file.get(), &body[body.size() - size], size, static_cast<off_t>(offset));
  if (std::cmp_not_equal(read, size)) return fail_errno("read", "the prepared prompts");
  return {};
}

Result<PromptSource> open_prompts(const plan::Benchmark& benchmark) {
  const plan::Workload& workload = benchmark.load;
  if (!workload.dataset_file.empty()) return open_dataset(benchmark);
  if (workload.prompt_mode == plan::PromptMode::ids) return IdPrompts(workload);
  return std::bind_front(text_batch, workload);
}

Words prompt_script_arguments(const plan::Benchmark& benchmark, const Path& folder) {
  const plan::Workload& workload = benchmark.load;
  Words arguments = {"--tokenizer=" + workload.tokenizer, fmt::format("--isl={}", workload.isl),
                     fmt::format("--osl={}", workload.osl),
                     "--range-ratio=" + format_float(workload.random_range_ratio), "--output=" + folder.native()};
  if (!workload.custom_tokenizer.empty()) arguments.push_back("--custom-tokenizer=" + workload.custom_tokenizer);
  if (workload.use_chat_template) arguments.emplace_back("--chat-template");
  const auto add = [&](Selection selection) {
    if (selection.count > 0) add_once(arguments, fmt::format("{}_{}", selection.seed, selection.prepared));
  };
  add(kTrialRequest);
  for (const int concurrency : benchmark.search ? std::vector{benchmark.search->high} : benchmark.concurrencies) {
    add(warmup_requests(benchmark, concurrency));
    add(measured_requests(benchmark, concurrency));
  }
  return arguments;
}

}  // namespace srtctl::bench
