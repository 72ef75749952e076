#include <csignal>

#include "srtctl/net/http_client.hpp"
#include "srtctl/power/collect/cpu_page.hpp"
#include "srtctl/power/collect/gpu_page.hpp"
#include "tests/stand_ins/stand_ins.hpp"

namespace srtctl::test {

class Exporter : public Test {
 protected:
  Words command(const Words& arguments) const {
    Words words{"exporter"};
    append(words, arguments);
    append(words, {"--bind", "127.0.0.1", "--port", std::to_string(port)});
    if (arguments[0] == "cpu") append(words, {"--hwmon-root", "hwmon", "--powercap-root", "powercap"});
    return words;
  }

  void start(const Words& arguments) {
    exporter = space.start_srtctl(command(arguments));
    ASSERT_TRUE(eventually([&] { return !exporter->err().empty(); }));
    ASSERT_TRUE(get("/health").ok()) << exporter->err();
  }

  net::HttpResponse get(std::string_view path) const {
    return net::fetch({.url = net::http_url("127.0.0.1", port, path)});
  }

  /// The page, once Prometheus's own checker has accepted it.
  std::string page() const {
    std::string text = get("/metrics").body;
    const Outcome checked = space.run({"promtool", "check", "metrics"}, text);
    EXPECT_EQ(checked.status, 0) << checked << text;
    return text;
  }

  void add_channel(const Path& folder, int number, std::string_view label, std::string_view microwatts) const {
    space.write(folder / fmt::format("power{}_oem_info", number), std::string(label) + "\n");
    space.write(folder / fmt::format("power{}_average", number), std::string(microwatts) + "\n");
  }

  void add_zone(const std::string& folder, std::string_view name, std::string_view microjoules) const {
    space.write("powercap/" + folder + "/name", name);
    space.write("powercap/" + folder + "/energy_uj", microjoules);
    space.write("powercap/" + folder + "/max_energy_range_uj", "262143328850\n");
  }

  Workspace space;
  int port = free_port();
  std::unique_ptr<Background> exporter;
};

TEST_F(Exporter, ServesNvmlReadingsThatTheCollectorUnderstands) {
  install_stand_in_drivers(space);
  space.write("gpus/1.reasons", "4");
  space.write("gpus/1.temperature", "unsupported");
  start({"gpu"});

  const power::GpuPage read = power::parse_gpu_page(page(), {});

  ASSERT_THAT(read.readings, SizeIs(2));
  EXPECT_THAT(read.findings, IsEmpty());
  EXPECT_EQ(read.readings[0].uuid, "GPU-0");
  EXPECT_EQ(read.readings[0].watts, 400.5);
  EXPECT_EQ(read.readings[0].utilization_percent, 97);
  EXPECT_THAT(read.readings[0].health, FieldsAre(1980, 3996, 1000, 61, 0, 123456789012));
  EXPECT_THAT(read.readings[1].health, FieldsAre(1980, 3996, 1000, std::nullopt, 4, 123456789012));

  space.write("gpus/0.milliwatts", "700000");
  EXPECT_EQ(power::parse_gpu_page(page(), {}).readings[0].watts, 700);
  exporter->signal(SIGTERM);
  EXPECT_EQ(exporter->wait().status, 0);
}

TEST_F(Exporter, RefusesGpusThatReportNoPower) {
  install_stand_in_drivers(space);
  space.write("gpus/0.milliwatts", "unsupported");
  space.write("gpus/1.milliwatts", "unsupported");

  EXPECT_THAT(space.srtctl(command({"gpu"})), FieldsAre(1, "", HasSubstr("no GPU that this process can see reports")));
}

TEST_F(Exporter, FindsAcpiMetersByEitherNameAndCountsAnAliasOnce) {
  space.write("hwmon/hwmon0/name", "nvme\n");
  add_channel("hwmon/hwmon0", 1, "Grace Power Socket 7", "1");
  space.write("hwmon/hwmon1/name", "power_meter\n");
  add_channel("hwmon/hwmon1", 1, "Grace Power Socket 0", "96500000");
  add_channel("hwmon/hwmon1", 2, "CPU Rail Input Power in uW Socket 0", "48000000");
  add_channel("hwmon/hwmon1", 3, "Module Power Socket 0", "537000000");
  add_channel("hwmon/hwmon1", 4, "DRAM Power Socket 0", "-1");
  space.write("hwmon/hwmon2/device/name", "power_meter\n");
  add_channel("hwmon/hwmon2/device", 1, "total  input power SOCKET 1", "101000000");
  std::filesystem::create_symlink("device/power1_average", space.path("hwmon/hwmon2/power1_average"));
  start({"cpu"});

  const std::string text = page();
  const power::CpuReading read = must(power::parse_cpu_page(text));

  EXPECT_EQ(read.source.name, "acpi");
  EXPECT_THAT(read.sockets, ElementsAre(Pair(0, FieldsAre(96.5, 48, std::nullopt, std::nullopt)),
                                        Pair(1, FieldsAre(101, std::nullopt, std::nullopt, std::nullopt))));
  EXPECT_THAT(split_lines(text), Contains(HasSubstr("hwmon2/power1")).Times(1));
  EXPECT_THAT(text, HasSubstr(R"(type="other",socket="0",oem_info="Module Power Socket 0",source="acpi"} 537)"));
}

TEST_F(Exporter, PassesOverAWholeMachineMeterForRaplAndSurvivesItsWrap) {
  space.write("hwmon/hwmon0/name", "power_meter\n");
  space.write("hwmon/hwmon0/power1_average", "800000000\n");
  add_zone("intel-rapl:0", "package-0\n", "262143000000\n");
  add_zone("intel-rapl:0:0", "dram\n", "5\n");
  add_zone("intel-rapl-mmio:0", "package-0\n", "unreadable");
  start({"cpu", "--source", "auto"});

  space.write("powercap/intel-rapl:0/energy_uj", "1000000\n");

  Result<power::CpuReading> read;
  ASSERT_TRUE(eventually([&] { return (read = power::parse_cpu_page(get("/metrics").body)).has_value(); }));
  EXPECT_EQ(read->source.name, "rapl");
  // The counter has gained 1.33 J, and two readings are at least 50 ms apart. That is under 27 W.
  EXPECT_THAT(read->sockets, ElementsAre(Pair(0, Field(&power::SocketReading::watts, Optional(AllOf(Gt(0), Lt(27)))))));
  EXPECT_THAT(page(), HasSubstr("cpu_power_rapl_watts{socket=\"0\""));
}

TEST_F(Exporter, ReadsTheCpuRailFromDcgmAndLeavesBlankValuesOut) {
  install_stand_in_drivers(space);
  start({"cpu", "--source", "dcgm"});

  const power::CpuReading read = must(power::parse_cpu_page(page()));

  EXPECT_EQ(read.source.name, "dcgm");
  EXPECT_THAT(read.sockets, ElementsAre(Pair(0, FieldsAre(50, _, _, _)), Pair(1, FieldsAre(51, _, _, _))));
}

TEST_F(Exporter, SaysWhyEachSourceFailed) {
  add_zone("intel-rapl:0", "package-0\n", "");

  EXPECT_THAT(space.srtctl(command({"cpu", "--source", "acpi"})),
              FieldsAre(1, "", HasSubstr("no power_meter with a channel in hwmon")));
  EXPECT_THAT(space.srtctl(command({"cpu", "--source", "rapl"})),
              FieldsAre(1, "", HasSubstr("energy_uj cannot be read")));
}

TEST_F(Exporter, FailsOnAPortThatIsTaken) {
  install_stand_in_drivers(space);
  start({"gpu"});

  EXPECT_THAT(space.srtctl(command({"gpu"})), FieldsAre(1, "", HasSubstr("in use")));
}

}  // namespace srtctl::test
