#include <map>

#include "srtctl/base/clock.hpp"
#include "srtctl/base/text.hpp"
#include "srtctl/node/exporters/sensors.hpp"
#include "srtctl/power/package/cpu_sensors.hpp"
#include "srtctl/power/prometheus.hpp"

namespace srtctl::node {
namespace {

/// RAPL counts energy, so power comes from the counter's rise since the previous reading.
class RaplZone {
 public:
  explicit RaplZone(const Path& folder)
      : counter_(folder / "energy_uj"),
        range_(parse_integer(read_attribute(folder / "max_energy_range_uj")).value_or(0)),
        microjoules_(parse_integer(read_attribute(counter_))) {}

  bool readable() const { return microjoules_.has_value(); }

  std::optional<double> watts() {
    constexpr Seconds kShortestSpan{0.05};  // The counter moves in steps of a millisecond.
    const Seconds span = since(read_at_);
    if (span < kShortestSpan) return watts_;
    read_at_ = now();
    const auto before = std::exchange(microjoules_, parse_integer(read_attribute(counter_)));
    watts_.reset();
    if (!before || !microjoules_) return watts_;
    const std::int64_t rise = *microjoules_ - *before + (microjoules_ < before ? range_ : 0);
    if (rise >= 0) watts_ = static_cast<double>(rise) / 1e6 / span.count();
    return watts_;
  }

 private:
  Path counter_;
  std::int64_t range_;
  std::optional<std::int64_t> microjoules_;
  Instant read_at_ = now();
  std::optional<double> watts_;
};

/// The zones of each socket. A socket may have one zone for each of its dies.
using RaplSockets = std::map<std::string, std::vector<RaplZone>>;

std::string rapl_page(RaplSockets& sockets) {
  std::string page;
  power::append_gauge_heading(page, power::kRaplSource.metric, "Package power in watts, from RAPL.");
  for (auto& [socket, zones] : sockets) {
    std::optional<double> total = 0;
    for (RaplZone& zone : zones) {
      const auto watts = zone.watts();
      total = total && watts ? std::optional(*total + *watts) : std::nullopt;
    }
    const TextMap labels{{"socket", socket}, {"source", std::string(power::kRaplSource.name)}};
    if (total) power::append_metric(page, power::kRaplSource.metric, labels, *total);
  }
  return page;
}

}  // namespace

Result<Sensors> open_rapl_sensors(const Path& powercap_root) {
  RaplSockets sockets;
  for (const Path& folder : list_folder(powercap_root)) {
    // Skip `intel-rapl-mmio:N`, which shows the same packages again.
    const std::string name = read_attribute(folder / "name");
    if (!folder.filename().native().starts_with("intel-rapl:") || !name.starts_with("package-")) continue;
    if (!sockets[std::string(split(name, '-')[1])].emplace_back(folder).readable()) {
      return fail("{} cannot be read; most kernels allow that to root alone", folder / "energy_uj");
    }
  }
  if (sockets.empty()) return fail("there is no package zone in {}", powercap_root);
  return [sockets]() mutable { return rapl_page(sockets); };
}

}  // namespace srtctl::node
