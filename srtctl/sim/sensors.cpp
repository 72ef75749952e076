#include "srtctl/power/dcgm_names.hpp"
#include "srtctl/sim/actor.hpp"
#include "srtctl/sim/workers.hpp"

namespace srtctl::sim {
namespace {

constexpr Seconds kWorkerPatience{0.25};
constexpr double kIdleWatts = 150;
constexpr double kLimitWatts = 1000;
constexpr double kFullLoadWatts = 900;
constexpr double kSmClock = 1980;
constexpr double kThrottledSmClock = 1575;
constexpr double kThermalSlowdown = 0x20;
constexpr int kSockets = 2;

bool runs_on(const Worker& worker, const std::string& node, std::optional<int> gpu = std::nullopt) {
  return std::ranges::any_of(worker.steps, [&](const plan::Step* step) {
    const auto place = std::ranges::find(step->nodes, node);
    return place != step->nodes.end() && (!gpu || has(step->gpus_on(place - step->nodes.begin()), *gpu));
  });
}

std::vector<Worker> workers_on(const plan::Plan& plan, const std::string& node) {
  std::vector<Worker> workers = workers_of(plan);
  std::erase_if(workers, [&](const Worker& worker) { return !runs_on(worker, node); });
  return workers;
}

/// The sensors of one node. Each scrape asks the leaders of its workers how busy they are.
class Sensors : public Actor {
 public:
  Sensors(const Scene& scene, bool of_cpus)
      : scene_(scene),
        of_cpus_(of_cpus),
        mapping_(scene.plan.telemetry.value_or(plan::Telemetry{}).mapping),
        roster_(scene.loop, workers_on(scene.plan, scene.node)),
        gpus_(scene.plan.gpus_per_node) {}

  bool answer(const Exchange& exchange) override {
    if (exchange->path() != "/metrics") return false;
    roster_.refresh(kWorkerPatience, [this, exchange] {
      advance();
      exchange->respond(200, "text/plain; version=0.0.4",
                        "# These readings are simulated.\n" + (of_cpus_ ? cpu_page() : gpu_page()));
    });
    return true;
  }

 private:
  struct Gpu {
    WorkerState last;
    double joules = 0;
  };

  /// Each GPU draws slightly different power, as real GPUs do.
  static double busy_watts(int index) { return (kFullLoadWatts - kIdleWatts) * (1 - 0.01 * (index % 4)); }

  void advance() {
    const Instant time = now();
    const double elapsed = Seconds(time - std::exchange(read_at_, time)).count();
    for (int index = 0; index < std::ssize(gpus_); ++index) {
      const auto worker =
          std::ranges::find_if(roster_.workers(), [&](const Worker& w) { return runs_on(w, scene_.node, index); });
      const WorkerState state = worker == roster_.workers().end() ? WorkerState{} : worker->state;
      Gpu& gpu = gpus_[index];
      gpu.joules +=
          kIdleWatts * elapsed + busy_watts(index) * std::max(state.load_seconds - gpu.last.load_seconds, 0.0);
      gpu.last = state;
    }
  }

  std::vector<std::pair<std::string_view, double>> readings_of(int index) const {
    const Gpu& gpu = gpus_[index];
    const double load = gpu.last.load;
    const bool is_throttled = scene_.throttled_gpus.contains(index);
    std::vector<std::pair<std::string_view, double>> readings = {
        {mapping_.power_metric, kIdleWatts + busy_watts(index) * load},
        {mapping_.utilization_metric, 100 * load},
        {mapping_.temperature_metric, is_throttled ? 89 : 35 + 35 * load}};
    if (mapping_.power_metric != plan::GpuMapping().power_metric) return readings;
    namespace dcgm = power::dcgm;
    readings.insert(readings.end(), {{dcgm::kEnergy, 1e3 * gpu.joules},
                                     {dcgm::kPowerLimit, kLimitWatts},
                                     {dcgm::kSmClock, is_throttled ? kThrottledSmClock : kSmClock},
                                     {dcgm::kMemoryClock, 4000},
                                     {dcgm::kMemoryUsed, gpu.last.up ? 150000 : 0},
                                     {dcgm::kOlderClockReasons, is_throttled ? kThermalSlowdown : 0}});
    return readings;
  }

  std::string gpu_page() const {
    TextMap families;
    for (int index = 0; index < std::ssize(gpus_); ++index) {
      for (const auto& [metric, value] : readings_of(index)) {
        if (metric.empty()) continue;
        families[metric] +=
            fmt::format("{}{{{}=\"{}\",{}=\"GPU-simulated-{}-{}\"}} {:.3f}\n", metric, mapping_.index_label, index,
                        mapping_.identity_label, scene_.node, index, value);
      }
    }
    std::string page;
    for (const auto& [metric, samples] : families) page += samples;
    return page;
  }

  std::string cpu_page() const {
    double load = 0;
    for (const Gpu& gpu : gpus_) load += gpu.last.load / static_cast<double>(gpus_.size());
    std::string page;
    int channel = 0;
    for (int socket = 0; socket < kSockets; ++socket) {
      for (const auto& [type, label, watts] : {std::tuple{"total", "Grace Power", 95 + 60 * load},
                                               {"cpu_rail", "CPU Power", 48 + 50 * load},
                                               {"soc", "SysIO Power", 6 + 2 * load}}) {
        page += fmt::format(
            "cpu_power_acpi_watts{{sensor=\"hwmon{0}/power1\",type=\"{1}\",socket=\"{2}\","
            "oem_info=\"{3} Socket {2}\",source=\"acpi\"}} {4:.3f}\n",
            channel++, type, socket, label, watts);
      }
    }
    return page;
  }

  const Scene& scene_;
  bool of_cpus_;
  plan::GpuMapping mapping_;
  Roster roster_;
  std::vector<Gpu> gpus_;
  Instant read_at_ = now();
};

}  // namespace

std::unique_ptr<Actor> make_sensors(const Scene& scene) {
  const plan::Telemetry telemetry = scene.plan.telemetry.value_or(plan::Telemetry{});
  const auto serves = [&](const std::optional<plan::Leg>& leg) { return leg && has(leg->steps, scene.step.name); };
  if (!serves(telemetry.gpu) && !serves(telemetry.cpu)) return std::make_unique<Actor>();
  return std::make_unique<Sensors>(scene, serves(telemetry.cpu));
}

}  // namespace srtctl::sim
