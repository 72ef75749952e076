#include "srtctl/cli/command.hpp"
#include "srtctl/node/exporters/sensors.hpp"
#include "srtctl/plan/task.hpp"

namespace srtctl::cli {
namespace {

std::vector<Option> exporter_options(const char* default_port) {
  return {{.names = "--port",
           .value = "PORT",
           .help = "Where to listen; 0 takes a free port",
           .type = ValueType::integer,
           .fallback = default_port},
          {.names = "--bind", .value = "ADDRESS", .help = "The address to listen on. The default is all addresses"}};
}

Result<int> run_exporter(const Arguments& arguments, const Result<node::Sensors>& sensors) {
  const std::int64_t port = *arguments.integer("--port");
  if (!std::in_range<std::uint16_t>(port)) return fail("--port must be from 0 to 65535").as_usage();
  const std::string address = arguments.has("--bind") ? arguments.text("--bind") : plan::own_listen_address();
  TRY(node::serve_sensors(TRY(sensors), address, static_cast<int>(port)));
  return kSuccess;
}

const Registration kExporterGpuCommand{
    {.name = "exporter gpu",
     .group = Group::measuring,
     .summary = "Serve this node's GPU power, clocks and throttling as Prometheus text",
     .details =
         "It reads NVIDIA's driver through NVML and needs no image and no root. The metrics have dcgm-exporter's "
         "names.",
     .examples = {"srtctl exporter gpu --port 9401"},
     .options = exporter_options("9401"),
     .run = [](const Arguments& arguments) { return run_exporter(arguments, node::open_nvml_sensors()); }}};

const Registration kExporterCpuCommand{
    {.name = "exporter cpu",
     .group = Group::measuring,
     .summary = "Serve this node's CPU power as Prometheus text",
     .examples = {"srtctl exporter cpu --port 9405 --source acpi"},
     .options = joined(
         {exporter_options("9405"),
          {choice_option("--source", "SOURCE", "Which sensors to read; auto takes the first that the node has",
                         "auto acpi dcgm rapl", "auto"),
           {.names = "--hwmon-root", .value = "DIR", .help = "Where ACPI's meters are", .fallback = "/sys/class/hwmon"},
           {.names = "--powercap-root",
            .value = "DIR",
            .help = "Where RAPL's zones are",
            .fallback = "/sys/class/powercap"}}}),
     .run = [](const Arguments& arguments) {
       return run_exporter(arguments, node::open_cpu_sensors(arguments.text("--source"), arguments.text("--hwmon-root"),
                                                             arguments.text("--powercap-root")));
     }}};

}  // namespace
}  // namespace srtctl::cli
