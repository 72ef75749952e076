#include <fcntl.h>

#include <cmath>
#include <deque>
#include <span>

#include "srtctl/bench/draws.hpp"
#include "srtctl/bench/prompts.hpp"

namespace srtctl::bench {
namespace {

constexpr std::size_t kLargestDataset = 16384 * kMebibyte;
constexpr std::size_t kLongestRow = 64 * kMebibyte;
constexpr std::size_t kMostRows = 10'000'000;
constexpr int kDefaultOutputTokens = 128;
constexpr std::size_t kCharactersPerToken = 4;

struct DatasetRow {
  std::string prompt;  // The prompt as JSON. Empty if the row has none.
  Request request;
};

const Json& last_user_content(const Json& messages) {
  const Json::Array& all = messages.items();
  const auto user = std::find_if(all.rbegin(), all.rend(), [](const Json& m) { return m["role"].text() == "user"; });
  return (user != all.rend() ? *user : all.empty() ? messages : all.back())["content"];
}

/// Returns the value of the first of `keys` that `holder` has, or else `fallback`.
Result<int> length_in(const Json& holder, std::initializer_list<std::string_view> keys, std::size_t fallback) {
  for (const std::string_view key : keys) {
    if (holder[key].is_null()) continue;
    const double length = holder[key].number().value_or(0);
    if (length >= 1 && length <= 1e9 && length == std::floor(length)) return static_cast<int>(length);
    return fail("`{}` must be a whole number above 0", key);
  }
  return static_cast<int>(fallback);
}

Result<DatasetRow> parse_dataset_row(std::string_view line) {
  const Json row = TRY(parse_json(line));
  if (!row.is_object()) return fail("expected a JSON object");
  const bool is_chat = row.contains("input");
  const Json& prompt = is_chat ? last_user_content(row["input"]["messages"]) : row["prompt"];
  if (!prompt.is_null() && !prompt.is_string()) return fail("the prompt must be a string");
  if (prompt.text().empty()) return DatasetRow{};
  const std::size_t estimate = count_characters(prompt.text()) / kCharactersPerToken;
  const Json& holder = is_chat ? row["input"] : row;
  const std::string_view length_key = is_chat ? "num_tokens" : "prompt_len";
  const Request request{
      .prompt_tokens = TRY(length_in(holder, {length_key}, estimate)),
      .output_tokens = TRY(length_in(holder, {"expected_output_len", "max_tokens"}, kDefaultOutputTokens)),
      .is_estimate = holder[length_key].is_null()};
  return DatasetRow{dump_json(prompt), request};
}

/// The prompts are kept in a temporary file, because a data set can be larger than memory.
class Dataset {
 public:
  Result<> read(const plan::Workload& workload, int concurrency) {
    std::error_code no_size;
    if (std::filesystem::file_size(workload.dataset_file, no_size) > kLargestDataset && !no_size)
      return fail("{} is larger than the limit of {} MiB", workload.dataset_path, kLargestDataset / kMebibyte);
    const TemporaryFolder folder = TRY(TemporaryFolder::create());
    prompts_ = TRY(open_file(folder.path() / "prompts", O_RDWR | O_CREAT));
    std::string line;
    TRY(read_in_pieces(workload.dataset_file, [&](std::string_view piece) -> Result<> {
      for (std::size_t end = 0; (end = piece.find('\n')) != std::string_view::npos; piece.remove_prefix(end + 1)) {
        TRY(add_line(workload, line.append(piece.substr(0, end))));
        line.clear();
      }
      if (line.append(piece).size() <= kLongestRow) return {};
      return fail("{}:{}: a row may have at most {} MiB", workload.dataset_path, lines_ + 1, kLongestRow / kMebibyte);
    }));
    TRY(add_line(workload, line));
    for (const std::size_t index : python_shuffle(rows_.size())) {
      if (rows_[index].size > 0) usable_.push_back(index);
    }
    if (std::cmp_greater_equal(usable_.size(), concurrency)) return {};
    return fail("{} has {}, too few for a concurrency of {}", workload.dataset_path,
                count_of(usable_.size(), "usable row"), concurrency)
        .help("a row needs a `prompt`, or `messages` under `input`");
  }

  Result<Batch> batch(Selection selection, double request_rate) const {
    const std::size_t count = std::min(selection.count, usable_.size());
    // The measured run takes the first rows. The other runs take the last rows, so that they repeat its prompts only if
    // the file is short.
    const std::span chosen = selection.seed == 0 ? std::span(usable_).first(count) : std::span(usable_).last(count);
    Batch batch{.release_times = Draws(selection.seed).arrivals(count, request_rate),
                .append_prompt = [this, chosen](std::size_t index, std::string& body) {
                  return append_from_file(prompts_, rows_[chosen[index]].offset, rows_[chosen[index]].size, body);
                }};
    for (const std::size_t index : chosen) batch.requests.push_back(rows_[index].request);
    if (count < selection.count)
      batch.notes.push_back(fmt::format("the data set has only {} of {} requests", count, selection.count));
    if (usable_.size() < rows_.size()) {
      batch.notes.push_back(
          fmt::format("{} of {} rows of the data set were left out, since they have no prompt in a known form; the "
                      "first is on line {}",
                      rows_.size() - usable_.size(), rows_.size(), first_unusable_line_));
    }
    return batch;
  }

 private:
  struct StoredRow {
    std::size_t offset = 0;
    std::size_t size = 0;  // 0 for a row without a prompt.
    Request request;
  };

  Result<> add_line(const plan::Workload& workload, std::string_view line) {
    if (++lines_ == 1) line = without_bom(line);
    if (trim(line).empty()) return {};
    if (rows_.size() == kMostRows) return fail("{} has more than {} rows", workload.dataset_path, kMostRows);
    const auto row = parse_dataset_row(line);
    if (!row) {
      return fail("{}:{}: {}", workload.dataset_path, lines_, printable(row.error().message))
          .help("a data set is UTF-8 text with one JSON object a line");
    }
    if (row->prompt.empty() && first_unusable_line_ == 0) first_unusable_line_ = lines_;
    rows_.push_back({rows_.empty() ? 0 : rows_.back().offset + rows_.back().size, row->prompt.size(), row->request});
    return write_all(prompts_, row->prompt, "the temporary copy of the data set");
  }

  Descriptor prompts_;
  std::deque<StoredRow> rows_;
  std::vector<std::size_t> usable_;  // The rows that have a prompt, in shuffled order.
  std::size_t lines_ = 0;
  std::size_t first_unusable_line_ = 0;
};

}  // namespace

Result<PromptSource> open_dataset(const plan::Benchmark& benchmark) {
  const auto dataset = std::make_shared<Dataset>();
  TRY(dataset->read(benchmark.load, benchmark.highest_concurrency()));
  return std::bind_front(&Dataset::batch, dataset);
}

}  // namespace srtctl::bench
