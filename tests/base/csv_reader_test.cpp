#include "srtctl/base/csv_reader.hpp"

#include "tests/support/harness.hpp"

namespace srtctl::test {

std::vector<Words> records_of(CsvReader& reader) {
  std::vector<Words> records;
  while (reader.next()) records.emplace_back(reader.cells().begin(), reader.cells().end());
  return records;
}

TEST(CsvReader, ReadsQuotesBlankLinesAndALastLineWithoutAnEnd) {
  CsvReader reader = CsvReader::of_text("a,,b\r\n\n\"c,\"\"d\"\"\r\ne\",f\"g\r\nh,");

  EXPECT_THAT(records_of(reader),
              ElementsAre(Words{"a", "", "b"}, Words{}, Words{"c,\"d\"\r\ne", "f\"g"}, Words{"h", ""}));
}

TEST(CsvReader, ReadsAcrossItsBufferAndStopsAtARecordThatNeverEnds) {
  const Workspace space;
  std::string text;
  for (int i = 0; i < 50000; ++i) text += i % 3 == 0 ? "\"one\",two\r\n" : "one,two\r\n";
  CsvReader reader = must(CsvReader::open(space.write("t.csv", text + "\"" + std::string(kMebibyte, 'x'))));

  EXPECT_THAT(records_of(reader), AllOf(SizeIs(50000), Each(Words{"one", "two"})));
  EXPECT_TRUE(reader.cut_short());
}

}  // namespace srtctl::test
