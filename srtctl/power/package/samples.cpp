#include "srtctl/power/package/samples.hpp"

#include <deque>
#include <numeric>
#include <set>

#include "srtctl/base/csv.hpp"
#include "srtctl/base/parallel.hpp"
#include "srtctl/power/package/table.hpp"

namespace srtctl::power {
namespace {

constexpr std::string_view kSampleHeaders[] = {
    "schema_version,timestamp_unix,scrape_seq,hostname,gpu_index,gpu_uuid,power_w",
    "schema_version,timestamp_unix,scrape_seq,hostname,gpu_index,gpu_uuid,power_w,gpu_util_pct,sm_active",
    "schema_version,timestamp_unix,scrape_seq,hostname,gpu_index,gpu_uuid,power_w,gpu_util_pct,sm_active,temperature_c",
};

/// The rows of one GPU, in the file's order.
struct GpuRows {
  const GpuKey* key = nullptr;
  GpuRows* successor = nullptr;  // The GPU whose row followed this one last time. It most likely follows again.
  Words uuids;
  std::vector<std::uint32_t> uuid_of_row;
  std::vector<std::int64_t> seqs;
  Curve curve;

  /// Makes room for what the rest of the file is likely to hold. Growth by doubling would need twice the memory.
  void grow(double fraction_read) {
    const auto held = static_cast<double>(seqs.size());
    const auto room = static_cast<std::size_t>(std::max({16.0, 2 * held, 1.1 * held / std::max(fraction_read, 1e-4)}));
    uuid_of_row.reserve(room);
    seqs.reserve(room);
    curve.times.reserve(room);
    curve.watts.reserve(room);
  }

  void add_later(const GpuRows& later) {
    for (const std::uint32_t uuid : later.uuid_of_row)
      uuid_of_row.push_back(uuid + static_cast<std::uint32_t>(uuids.size()));
    append(uuids, later.uuids);
    append(seqs, later.seqs);
    append(curve.times, later.curve.times);
    append(curve.watts, later.curve.watts);
  }
};

/// Reads the records that start before `end`. It reserves memory for all the records before `room_end`.
class SampleParser {
 public:
  SampleParser(CsvReader reader, int version, std::size_t end, std::size_t room_end)
      : reader_(std::move(reader)), version_(version), end_(end), room_end_(room_end) {}

  void parse() {
    while (reader_.offset() < end_ && reader_.next()) {
      if (const auto fault = add_row(reader_.cells())) note_malformed(*fault);
    }
    if (reader_.cut_short()) note_malformed("is the last that can be read");
  }

  /// Appends the rows of `later`. Returns false if `later` does not start where this parser ended. Also returns false
  /// if `later` found a fault, because `later` cannot know the fault's line number.
  bool join(SampleParser& later) {
    if (later.start_ != reader_.offset() || !later.samples_.findings.empty()) return false;
    // Each GPU's rows are freed once they are copied, so that the file is not in memory twice.
    for (auto& [key, rows] : later.rows_) rows_[key].add_later(std::exchange(rows, {}));
    reader_ = std::move(later.reader_);
    return true;
  }

  Samples finish() {
    for (auto& [key, rows] : rows_) {
      rows.key = &key;
      samples_.gpus.emplace(key, series_of(std::move(rows)));
    }
    return std::move(samples_);
  }

 private:
  enum Column : std::size_t { kVersion, kTime, kSeq, kHost, kIndex, kUuid, kWatts, kFirstOptional };

  void note_malformed(std::string_view fault) {
    add_first(samples_.findings,
              {"samples_csv_malformed", fmt::format("line {} of samples.csv {}", reader_.line(), fault)});
  }

  std::string bad_cell(std::size_t column) const {
    return fmt::format("has `{}` as its {}", printable(reader_.cells()[column].substr(0, 40)), columns_[column]);
  }

  /// Gives what is wrong with the row, if it is not well formed.
  std::optional<std::string> add_row(Cells cells) {
    constexpr Bounds kOptionalBounds[] = {kPercentBounds, kFractionBounds, kTemperatureBounds};
    if (cells.size() != columns_.size()) return fmt::format("has {} cells, not {}", cells.size(), columns_.size());
    if (count_cell(cells[kVersion]) != version_) return bad_cell(kVersion);
    if (cells[kTime] != time_text_) {
      time_text_ = cells[kTime];
      time_ = finite_cell(time_text_);
    }
    const auto seq = count_cell(cells[kSeq]);
    const auto index = count_cell(cells[kIndex]);
    const auto watts = watts_cell(cells[kWatts]);
    if (!time_) return bad_cell(kTime);
    if (!seq) return bad_cell(kSeq);
    if (!index) return bad_cell(kIndex);
    if (!watts) return bad_cell(kWatts);
    for (std::size_t i = kFirstOptional; i < cells.size(); ++i) {
      if (cells[i].empty() || kOptionalBounds[i - kFirstOptional].hold(finite_cell(cells[i]).value_or(NAN))) continue;
      return bad_cell(i);
    }
    if (!is_foreseen(cells[kHost], *index, cells[kUuid])) {
      if (!is_name_cell(cells[kHost])) return bad_cell(kHost);
      if (!is_name_cell(cells[kUuid])) return bad_cell(kUuid);
      foresee({std::string(cells[kHost]), *index}, cells[kUuid]);
    }
    GpuRows& rows = *(previous_ = previous_->successor);
    if (rows.seqs.size() == rows.seqs.capacity()) rows.grow(fraction_read());
    rows.uuid_of_row.push_back(static_cast<std::uint32_t>(rows.uuids.size() - 1));
    rows.seqs.push_back(*seq);
    rows.curve.add(*time_, *watts);
    return std::nullopt;
  }

  double fraction_read() const {
    return static_cast<double>(reader_.offset() - start_) /
           static_cast<double>(std::max(room_end_, start_ + 1) - start_);
  }

  bool is_foreseen(std::string_view host, std::int64_t index, std::string_view uuid) const {
    const GpuRows* rows = previous_->successor;
    return rows != nullptr && rows->key->index == index && rows->key->host == host && rows->uuids.back() == uuid;
  }

  void foresee(GpuKey key, std::string_view uuid) {
    auto& [stored_key, rows] = *rows_.try_emplace(std::move(key)).first;
    rows.key = &stored_key;
    if (rows.uuids.empty() || rows.uuids.back() != uuid) rows.uuids.emplace_back(uuid);
    previous_->successor = &rows;
  }

  GpuSeries series_of(GpuRows rows) {
    if (std::ranges::adjacent_find(rows.seqs, std::greater_equal()) != rows.seqs.end()) rows = in_scrape_order(rows);
    samples_.row_count += std::ssize(rows.seqs);
    samples_.highest_seq = std::max(samples_.highest_seq, rows.seqs.back());
    GpuSeries series{.curve = std::move(rows.curve)};
    std::set<std::string_view> seen;
    for (std::size_t i = 0; i < rows.seqs.size(); ++i) {
      if (i > 0 && rows.uuid_of_row[i] == rows.uuid_of_row[i - 1]) continue;
      const std::string& uuid = rows.uuids[rows.uuid_of_row[i]];
      if (seen.insert(uuid).second) series.uuids.push_back(uuid);
    }
    const auto& times = series.curve.times;
    if (const auto fall = std::ranges::adjacent_find(times, std::greater_equal()); fall != times.end()) {
      add_first(samples_.findings,
                {"timestamp_non_monotonic", fmt::format("the time of {} does not rise after scrape {}",
                                                        rows.key->describe(), rows.seqs[fall - times.begin()])});
      series.curve.sort_by_time();
    }
    return series;
  }

  /// If several rows have the same scrape number, the first is kept.
  GpuRows in_scrape_order(const GpuRows& rows) {
    std::vector<std::size_t> order(rows.seqs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(rows.seqs[i], i); });
    GpuRows sorted{.key = rows.key, .uuids = rows.uuids};
    for (const std::size_t i : order) {
      if (!sorted.seqs.empty() && sorted.seqs.back() == rows.seqs[i]) {
        add_first(samples_.findings, {"duplicate_sample_row", fmt::format("{} has two rows for scrape {}",
                                                                          rows.key->describe(), rows.seqs[i])});
        continue;
      }
      sorted.uuid_of_row.push_back(rows.uuid_of_row[i]);
      sorted.seqs.push_back(rows.seqs[i]);
      sorted.curve.add(rows.curve.times[i], rows.curve.watts[i]);
    }
    return sorted;
  }

  CsvReader reader_;
  int version_;
  std::size_t start_ = reader_.offset();
  std::size_t end_;
  std::size_t room_end_;
  std::vector<std::string_view> columns_ = split(samples_header(version_), ',');
  Samples samples_;
  std::map<GpuKey, GpuRows> rows_;
  GpuRows before_first_;
  GpuRows* previous_ = &before_first_;
  std::string time_text_;  // Cached, because all rows of one scrape have the same time.
  std::optional<double> time_;
};

/// Reads `count` parts of the file in parallel. Returns nothing if the parts cannot be joined. With one part, it always
/// returns the samples.
std::optional<Samples> read_in_parts(const Path& file, std::size_t count) {
  const std::size_t size = size_of_file(file);
  std::deque<SampleParser> parts;
  for (std::size_t i = 0; i < count; ++i) {
    auto reader = CsvReader::open(file);
    if (!reader || is_folder(file))
      return Samples{.findings = {{"samples_csv_missing", "there is no readable samples.csv"}}};
    const auto version = read_header_version(*reader, kSampleHeaders);
    if (!version)
      return Samples{
          .findings = {{"samples_csv_header_mismatch", "samples.csv cannot be used: " + version.error().message}}};
    if (i > 0) reader->skip_past(size / count * i - 1);
    const std::size_t end = i + 1 == count ? SIZE_MAX : size / count * (i + 1);
    parts.emplace_back(*std::move(reader), *version, end, i == 0 ? size : std::min(end, size));
  }
  parallel_for(count, [&](std::size_t i) { parts[i].parse(); });
  for (std::size_t i = 1; i < count; ++i) {
    if (!parts[0].join(parts[i])) return std::nullopt;
  }
  return parts[0].finish();
}

}  // namespace

std::string_view samples_header(int version) { return kSampleHeaders[version - 1]; }

void append_sample_row(std::string& rows, int version, std::string_view stamp, const GpuReading& reading) {
  fmt::format_to(std::back_inserter(rows), "{},{},{},{}", version, stamp, reading.index, csv_cell(reading.uuid));
  append_number_cell(rows, reading.watts);
  if (version >= 2) {
    append_number_cell(rows, reading.utilization_percent);
    append_number_cell(rows, reading.sm_active);
  }
  if (version >= 3) append_number_cell(rows, reading.health.temperature_c);
  rows += "\r\n";
}

const GpuSeries* Samples::find(const GpuKey& key) const {
  const auto found = gpus.find(key);
  return found == gpus.end() ? nullptr : &found->second;
}

std::string Samples::label_of(const GpuKey& key) const {
  const GpuSeries* series = find(key);
  return key.host + "/" + (series && series->uuids.size() == 1 ? series->uuids[0] : std::to_string(key.index));
}

Samples read_samples(const Path& file) {
  constexpr std::size_t kMostParts = 4;  // Later parts are copied, so each further one costs memory.
  const std::size_t parts =
      std::min({size_of_file(file) / kMebibyte, kMostParts, static_cast<std::size_t>(usable_cores())});
  if (auto samples = parts > 1 ? read_in_parts(file, parts) : std::nullopt) return *std::move(samples);
  return *read_in_parts(file, 1);
}

}  // namespace srtctl::power
