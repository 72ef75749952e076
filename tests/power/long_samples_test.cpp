// A long samples file is read in parts, side by side.

#include "srtctl/power/package/samples.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

class LongSamples : public Test {
 protected:
  static constexpr int kScrapes = 60'000;

  /// Each scrape has a row of GPU 0, whose watts are the scrape's number.
  power::Samples read(const std::function<std::string(int)>& uuid_at, const std::string& last_rows = "") const {
    std::string text = std::string(power::samples_header(1)) + "\r\n";
    for (int i = 0; i < kScrapes; ++i)
      text += fmt::format("1,{0}.5,{0},{1},0,{2},{0}\r\n", i, std::string(60, 'n'), uuid_at(i));
    return power::read_samples(space_.write("samples.csv", text + last_rows));
  }

  Workspace space_;
};

TEST_F(LongSamples, NoRowIsLostOrDoubledAndALateGpuOrUuidIsSeen) {
  const power::Samples samples = read([](int i) { return i < kScrapes - 9 ? "old" : "new"; }, "1,7,7,z,0,late,1");
  EXPECT_THAT(samples.findings, IsEmpty());
  EXPECT_EQ(samples.row_count, kScrapes + 1);
  const power::GpuSeries& series = samples.gpus.begin()->second;
  EXPECT_THAT(series.uuids, ElementsAre("old", "new"));
  for (int i = 0; i < kScrapes; ++i) ASSERT_EQ(series.curve.watts.at(i), i);
  EXPECT_EQ(samples.label_of({"z", 0}), "z/late");
}

TEST_F(LongSamples, ACutInsideAQuotedCellChangesNothing) {
  const power::Samples samples = read([](int) { return '"' + std::string(40, '\n') + '"'; });
  EXPECT_THAT(samples.findings, IsEmpty());
  EXPECT_EQ(samples.row_count, kScrapes);
}

TEST_F(LongSamples, ALateFaultHasItsTrueLine) {
  const power::Samples samples = read([](int i) { return i == kScrapes - 2 ? "a,b" : "a"; });
  ASSERT_THAT(samples.findings, SizeIs(1));
  EXPECT_THAT(samples.findings[0].text, StartsWith(fmt::format("line {} of", kScrapes)));
}

}  // namespace srtctl::test
