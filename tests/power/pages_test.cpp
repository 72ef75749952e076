#include "srtctl/power/collect/cpu_page.hpp"
#include "srtctl/power/collect/gpu_page.hpp"
#include "srtctl/power/prometheus.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

const plan::GpuMapping kShortNames{.index_label = "i",
                                   .identity_label = "id",
                                   .instance_labels = {"part"},
                                   .power_metric = "watts",
                                   .utilization_metric = "busy",
                                   .temperature_metric = "heat"};

TEST(GpuPage, DropsEachKindOfBadReadingAndKeepsTheRest) {
  const std::pair<std::string, std::string> cases[] = {
      {R"(watts{i="1",id="b",part="3"} 9)", "mig_instance_unsupported"},
      {R"(watts{i="-1",id="b"} 9)", "gpu_index_missing"},
      {R"(watts{i="1",id="  "} 9)", "gpu_uuid_missing"},
      {R"(watts{i="1",id="b"} +Inf)", "invalid_power_value"},
      {R"(watts{i="1",id="b"} -0.5)", "invalid_power_value"},
      {"watts{i=\"1\",id=\"b\"} 9\nwatts{i=\"1\",id=\"c\"} 9", "duplicate_power_metric"},
  };
  for (const auto& [lines, code] : cases) {
    const power::GpuPage page = power::parse_gpu_page("watts{i=\"0\",id=\"a\"} 7\n" + lines, kShortNames);
    EXPECT_THAT(page.readings, ElementsAre(Field(&power::GpuReading::watts, 7))) << lines;
    EXPECT_THAT(power::codes_of(page.findings), ElementsAre(code)) << lines;
  }
}

TEST(GpuPage, OneBrokenLineDropsTheWholePage) {
  for (const char* line :
       {"x ten", "x{a=\"b", "x{a=b} 1", "x{a=\"b\" c=\"d\"} 1", "x", "x 1 2 3", "<html>", "x{a=\"\\\"} 1"}) {
    const power::GpuPage page = power::parse_gpu_page(std::string("watts{i=\"0\",id=\"a\"} 7\n") + line, kShortNames);
    EXPECT_THAT(page.readings, IsEmpty()) << line;
    EXPECT_THAT(power::codes_of(page.findings), ElementsAre("endpoint_parse_error")) << line;
  }
}

TEST(GpuPage, LeavesOutOptionalReadingsThatAreRepeatedOrOutOfRange) {
  const power::GpuPage page = power::parse_gpu_page(
      "busy{i=\"0\"} 50\r\n\r\n  watts { note=\"} \\\\\" , id=\" a \", i=\"0\", } 1.5e2 1790000000000\r\n"
      "watts_instant{i=\"0\",id=\"a\"} 999\nheat{i=\"0\"} 2147483632\n"
      "watts{i=\"1\",id=\"b\"} 0\nbusy{i=\"1\"} 1\nbusy{i=\"1\"} 1\nheat{i=\"1\"} 60",
      kShortNames);

  ASSERT_THAT(page.readings, ElementsAre(FieldsAre(0, "a", 150, 50, _, _), FieldsAre(1, "b", 0, std::nullopt, _, _)));
  EXPECT_EQ(page.readings[0].health.temperature_c, std::nullopt);
  EXPECT_EQ(page.readings[1].health.temperature_c, 60);
}

TEST(CpuPage, PrefersAcpiAndNeedsAWholeSocket) {
  const std::string dcgm =
      "cpu_power_dcgm_watts{socket=\"0\"} 50\ncpu_power_dcgm_watts{socket=\"0\",field_id=\"1132\"} 5\n";
  const std::string rail = "cpu_power_acpi_watts{socket=\"0\",type=\"sysio\"} 6\n";

  EXPECT_THAT(must(power::parse_cpu_page(dcgm)).sockets, ElementsAre(Pair(0, FieldsAre(50, _, std::nullopt, _))));
  EXPECT_THAT(must(power::parse_cpu_page(dcgm + rail + "cpu_power_acpi_watts{socket=\"0\",type=\"total\"} 96")).sockets,
              ElementsAre(Pair(0, FieldsAre(96, _, 6, _))));
  EXPECT_FALSE(power::parse_cpu_page(rail));
}

TEST(Prometheus, ALabelReadsBackAsItWasWritten) {
  std::string page;
  power::append_metric(page, "m", {{"text", R"(a "b", {c} \)"}}, 0.1);

  Words labels;
  must(power::parse_metrics(page, [&](const power::Metric& metric) { labels.push_back(metric.label("text")); }));

  EXPECT_THAT(labels, ElementsAre(R"(a "b", {c} \)"));
}

}  // namespace srtctl::test
