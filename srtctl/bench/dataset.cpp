#include "srtctl/bench/dataset.hpp"

#include <cmath>

#include "srtctl/bench/draws.hpp"

namespace srtctl::bench {
namespace {

constexpr std::size_t kLargestDataset = 16384 * kMebibyte;
constexpr int kDefaultOutputTokens = 128;
constexpr std::size_t kCharactersPerToken = 4;

struct DatasetRow {
  std::string prompt;  // As JSON; empty if the row has none.
  Request request;
};

const Json& last_user_content(const Json& messages) {
  const Json::Array& all = messages.items();
  const auto user = std::find_if(all.rbegin(), all.rend(), [](const Json& m) { return m["role"].text() == "user"; });
  return (user != all.rend() ? *user : all.empty() ? messages : all.back())["content"];
}

/// The first of `keys` that `holder` has.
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
  const Request request{
      .prompt_tokens = TRY(length_in(holder, {is_chat ? "num_tokens" : "prompt_len"}, estimate)),
      .output_tokens = TRY(length_in(holder, {"expected_output_len", "max_tokens"}, kDefaultOutputTokens))};
  return DatasetRow{dump_json(prompt), request};
}

class Dataset : public PromptSource {
 public:
  explicit Dataset(std::vector<DatasetRow> rows) : rows_(std::move(rows)) {}

  Result<Batch> batch(Selection selection, double request_rate) const override {
    const std::size_t count = std::min(selection.count, rows_.size());
    // Only the measured run takes the first rows; the others keep clear of them as far as the file allows.
    const std::span rows = selection.seed == 0 ? std::span(rows_).first(count) : std::span(rows_).last(count);
    Batch batch{.release_times = Draws(selection.seed).arrivals(count, request_rate),
                .append_prompt = [rows](std::size_t index, std::string& body) {
                  body += rows[index].prompt;
                  return Result<>();
                }};
    for (const DatasetRow& row : rows) batch.requests.push_back(row.request);
    return batch;
  }

 private:
  std::vector<DatasetRow> rows_;
};

}  // namespace

Result<std::unique_ptr<PromptSource>> open_dataset(const plan::Benchmark& benchmark) {
  const plan::Workload& workload = benchmark.load;
  const std::string text = TRY(read_file(workload.dataset_file, kLargestDataset));
  std::vector<DatasetRow> rows;
  int number = 0;
  for (const std::string_view line : split_lines(without_bom(text))) {
    ++number;
    if (trim(line).empty()) continue;
    auto row = parse_dataset_row(line);
    if (!row) {
      return fail("{}:{}: {}", workload.dataset_path, number, printable(row.error().message))
          .help("a data set is UTF-8 text with one JSON object a line");
    }
    rows.push_back(*std::move(row));
  }
  std::vector<DatasetRow> usable;
  for (const std::size_t index : python_shuffle(rows.size())) {
    if (!rows[index].prompt.empty()) usable.push_back(std::move(rows[index]));
  }
  if (const int most = std::ranges::max(benchmark.concurrencies); std::cmp_less(usable.size(), most)) {
    return fail("{} has {}, too few for a concurrency of {}", workload.dataset_path,
                count_of(std::ssize(usable), "usable row"), most)
        .help("a row needs a `prompt`, or `messages` under `input`");
  }
  return std::make_unique<Dataset>(std::move(usable));
}

}  // namespace srtctl::bench
