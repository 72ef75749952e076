// Runs the collector against 128 exporters at 10 Hz. It measures the CPU time of a scrape, and whether one bad exporter
// delays the others.

#include <ctime>
#include <thread>

#include "srtctl/base/limits.hpp"
#include "srtctl/base/terminal.hpp"
#include "srtctl/net/http_server.hpp"
#include "srtctl/power/collector.hpp"
#include "srtctl/power/package/samples.hpp"
#include "srtctl/results/layout.hpp"
#include "tests/power/sample_job.hpp"

namespace srtctl::test {
namespace {

constexpr int kHosts = 128;
constexpr Seconds kRunTime{8};

/// As large as the page of a GB200 node: 20 kB.
std::string real_size_page(std::string_view host) {
  std::string page = dcgm_family(host, "DCGM_FI_DEV_POWER_USAGE", 712.345);
  for (const char* field : {"GPU_UTIL", "GPU_TEMP", "SM_CLOCK", "MEM_CLOCK", "TOTAL_ENERGY_CONSUMPTION"}) {
    page += dcgm_family(host, fmt::format("DCGM_FI_DEV_{}", field), 61);
  }
  while (page.size() < 20'000) page += dcgm_family(host, fmt::format("DCGM_FI_DEV_OTHER_{}", page.size()), 0);
  return page;
}

/// The exporters, on a thread of their own. n0's exporter is `healthy`, `hangs` or `trickles`.
class Exporters {
 public:
  explicit Exporters(std::string_view first_host) : trickle_(loop_) {
    for (const plan::Host& host : sample_plan(kHosts, 0, {}).hosts) {
      const std::string_view manner = servers_.empty() ? first_host : "healthy";
      const auto answer = [this, manner,
                           page = real_size_page(host.name)](const std::shared_ptr<net::HttpExchange>& exchange) {
        if (manner == "healthy") return exchange->respond(200, "text/plain", page);
        if (manner == "trickles") exchange->begin_stream("text/plain");
        held_.push_back(exchange);
      };
      servers_.push_back(net::HttpServer::listen(loop_, host.address, servers_.empty() ? 0 : port(), answer).value());
    }
    if (first_host == "trickles") trickle();
    thread_ = std::jthread([this] { loop_.run(); });
  }
  ~Exporters() {
    loop_.post([this] { loop_.stop(); });
  }

  int port() const { return servers_[0]->port(); }

 private:
  void trickle() {
    for (const auto& exchange : held_) exchange->write("#");
    trickle_.after(Seconds(0.02), [this] { trickle(); });
  }

  EventLoop loop_;
  Timer trickle_;
  std::vector<std::unique_ptr<net::HttpServer>> servers_;
  std::vector<std::shared_ptr<net::HttpExchange>> held_;
  std::jthread thread_;
};

double thread_cpu_seconds() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

Words measure(std::string_view first_host) {
  const Exporters exporters(first_host);
  const TemporaryFolder folder = TemporaryFolder::create().value();
  const record::JobDirectory job{folder.path()};
  plan::Plan plan = sample_plan(kHosts, exporters.port(), {0, 1, 2, 3});
  plan.telemetry->interval_s = Seconds(0.1);
  const auto ignore = [](auto&&...) {};

  EventLoop loop;
  results::ResultFiles files;
  auto collector =
      power::Collector::start(loop, plan, results::package_of(plan, job, files), {ignore, ignore, ignore}).value();
  Timer end(loop);
  end.after(kRunTime, [&] { loop.stop(); });
  const double before = thread_cpu_seconds();
  collector->exporters_launched();
  loop.run();
  const double cpu_seconds = thread_cpu_seconds() - before;
  collector.reset();

  double scrapes = 0;
  double hosts = 0;
  double largest_gap = 0;
  for (const auto& [key, series] : power::read_samples(job.logs() / "power/samples.csv").gpus) {
    if (key.index != 0) continue;
    const std::vector<double>& times = series.curve.times;
    scrapes += static_cast<double>(times.size());
    ++hosts;
    const auto coverage = coverage_of(series.curve, {times.front(), times.back()}, power::GapPolicy::strict);
    if (key.host != "n0") largest_gap = std::max(largest_gap, coverage->largest_gap.length());
  }
  return {std::string(first_host), fmt::format("{:.1f}", scrapes / hosts / kRunTime.count()),
          fmt::format("{:.3f}", 1000 * cpu_seconds / scrapes), fmt::format("{:.3f}", largest_gap)};
}

}  // namespace
}  // namespace srtctl::test

int main() {
  using namespace srtctl;
  raise_descriptor_limit();
  print(format_table({"one exporter", "Hz a host", "CPU ms a scrape", "the others' largest gap, s"},
                     {test::measure("healthy"), test::measure("hangs"), test::measure("trickles")}));
}
