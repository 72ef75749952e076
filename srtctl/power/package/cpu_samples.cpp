#include "srtctl/power/package/cpu_samples.hpp"

#include "srtctl/base/csv.hpp"
#include "srtctl/power/package/table.hpp"

namespace srtctl::power {
namespace {

constexpr std::string_view kCpuHeaders[] = {
    "schema_version,timestamp_unix,hostname,source,sensor,socket_id,power_w,total_power_w",
    "schema_version,timestamp_unix,hostname,source,sensor,socket_id,power_w,cpu_rail_w,soc_w,dram_w,total_power_w",
    "schema_version,timestamp_unix,hostname,source,sensor,socket_id,power_w,cpu_rail_w,soc_w,dram_w,module_w,"
    "total_power_w",
};

std::optional<CpuKind> kind_of_sensor(std::string_view sensor) {
  const std::string_view name = split(sensor, ':').back();
  if (name == kAcpiSource.sensor) return CpuKind::grace_socket;
  if (name == kDcgmSource.sensor) return CpuKind::dcgm_cpu_rail;
  if (name == kRaplSource.sensor) return CpuKind::rapl_package;
  const CpuDomain domain = classify_cpu_label(sensor).domain;
  if (domain == CpuDomain::total) return CpuKind::grace_socket;
  if (domain == CpuDomain::module) return CpuKind::module;
  return std::nullopt;
}

class CpuSampleParser {
 public:
  explicit CpuSampleParser(int version) : version_(version), columns_(split(kCpuHeaders[version - 1], ',')) {
    for (const auto& [name, kind] :
         {std::pair{"cpu_rail_w", CpuKind::cpu_rail}, {"soc_w", CpuKind::sysio}, {"module_w", CpuKind::module_rail}}) {
      const auto column = std::ranges::find(columns_, name);
      if (column != columns_.end()) rails_.emplace_back(column - columns_.begin(), kind);
    }
  }

  CpuSamples parse(CsvReader& reader) && {
    while (reader.next()) {
      if (!add_row(reader.cells())) note_malformed(fmt::format("line {} is not well formed", reader.line()));
    }
    if (reader.cut_short()) note_malformed(fmt::format("nothing can be read after line {}", reader.line()));
    for (auto& [key, kinds] : samples_.sockets) {
      for (auto& [kind, series] : kinds) {
        if (!series.curve.sort_by_time())
          note_malformed(fmt::format("{} socket {} repeats a time", key.host, key.socket));
      }
    }
    return std::move(samples_);
  }

 private:
  enum Column : std::size_t { kVersion, kTime, kHost, kSource, kSensor, kSocket, kWatts };

  void note_malformed(const std::string& fault) {
    add_first(samples_.findings, {"cpu_samples_malformed", "cpu/samples.csv: " + fault});
  }

  bool add_row(Cells cells) {
    if (cells.size() != columns_.size() || count_cell(cells[kVersion]) != version_) return false;
    const auto time = finite_cell(cells[kTime]);
    const auto socket = count_cell(cells[kSocket]);
    const auto watts = watts_cell(cells[kWatts]);
    const auto is_bad_rail = [&](const auto& rail) {
      return !cells[rail.first].empty() && !watts_cell(cells[rail.first]);
    };
    if (!time || !socket || !watts || !std::ranges::all_of(cells.subspan(kHost, 3), is_name_cell) ||
        std::ranges::any_of(rails_, is_bad_rail)) {
      return false;
    }
    ++samples_.row_count;
    auto known = kinds_.find(cells[kSensor]);
    if (known == kinds_.end()) known = kinds_.emplace(cells[kSensor], kind_of_sensor(cells[kSensor])).first;
    const std::optional<CpuKind> kind = known->second;
    if (!kind) return true;
    SocketSeries& series = samples_.sockets[{std::string(cells[kHost]), *socket}];
    series[*kind].curve.add(*time, *watts);
    add_once(series[*kind].sources, cells[kSource]);
    for (const auto& [column, rail] : rails_) {
      if (kind == CpuKind::grace_socket && !cells[column].empty())
        series[rail].curve.add(*time, *watts_cell(cells[column]));
    }
    return true;
  }

  int version_;
  std::vector<std::string_view> columns_;
  std::vector<std::pair<std::size_t, CpuKind>> rails_;
  std::map<std::string, std::optional<CpuKind>, std::less<>> kinds_;  // By sensor.
  CpuSamples samples_;
};

}  // namespace

std::string_view cpu_samples_header() { return kCpuHeaders[1]; }

void append_cpu_rows(std::string& rows, double time, std::string_view host, const CpuReading& reading) {
  double total = 0;
  for (const auto& [number, socket] : reading.sockets) total += socket.watts.value_or(0);
  for (const auto& [number, socket] : reading.sockets) {
    rows += fmt::format("2,{},{},{},CPU{}:{},{}", format_float(time), csv_cell(host), reading.source.name, number,
                        reading.source.sensor, number);
    for (const auto& cell : {socket.watts, socket.cpu_rail_watts, socket.soc_watts, socket.dram_watts, {total}}) {
      append_number_cell(rows, cell);
    }
    rows += "\r\n";
  }
}

CpuSamples read_cpu_samples(const Path& file) {
  auto reader = CsvReader::open(file);
  if (!reader || is_folder(file))
    return {.findings = {{"cpu_samples_missing", "there is no readable cpu/samples.csv"}}};
  const auto version = read_header_version(*reader, kCpuHeaders);
  if (version) return CpuSampleParser(*version).parse(*reader);
  return {.findings = {{"cpu_samples_header_mismatch", "cpu/samples.csv cannot be used: " + version.error().message}}};
}

const Curve* socket_curve(const SocketSeries& series) {
  for (const CpuKind kind : {CpuKind::grace_socket, CpuKind::dcgm_cpu_rail, CpuKind::rapl_package}) {
    if (const auto found = series.find(kind); found != series.end()) return &found->second.curve;
  }
  return nullptr;
}

}  // namespace srtctl::power
