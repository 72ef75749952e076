#pragma once

// `cpu/samples.csv`: the watts of every socket.

#include <map>

#include "srtctl/base/files.hpp"
#include "srtctl/power/curve.hpp"
#include "srtctl/power/package/cpu_sensors.hpp"
#include "srtctl/power/package/finding.hpp"

namespace srtctl::power {

struct SocketReading {
  std::optional<double> watts;
  std::optional<double> cpu_rail_watts;
  std::optional<double> soc_watts;
  std::optional<double> dram_watts;
};

/// The readings of one host in one scrape.
struct CpuReading {
  CpuSource source;
  std::map<std::int64_t, SocketReading> sockets;  // Each has its `watts`.
};

/// The header of version 2, which every reader accepts.
std::string_view cpu_samples_header();
void append_cpu_rows(std::string& rows, double time, std::string_view host, const CpuReading& reading);

/// The first three are the format's kinds of sensor, in its order of preference. `rapl_package` is srtctl's own, and
/// other readers skip its rows. The rest are columns of a `grace_socket` row.
BOOST_DEFINE_ENUM_CLASS(CpuKind, module, grace_socket, dcgm_cpu_rail, rapl_package, cpu_rail, sysio, module_rail)

struct SocketKey {
  std::string host;
  std::int64_t socket = 0;

  auto operator<=>(const SocketKey&) const = default;
};

struct CpuSeries {
  Curve curve;
  Words sources;
};

using SocketSeries = std::map<CpuKind, CpuSeries>;

struct CpuSamples {
  std::map<SocketKey, SocketSeries> sockets;
  std::int64_t row_count = 0;  // Well-formed rows.
  Findings findings;
};

CpuSamples read_cpu_samples(const Path& file);

/// Returns the series that measures the whole socket without its GPUs, or null if there is none.
const Curve* socket_curve(const SocketSeries& series);

}  // namespace srtctl::power
