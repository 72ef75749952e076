#include "srtctl/base/csv.hpp"
#include "srtctl/base/csv_reader.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/launch/host_list.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace srtctl::fuzz {
namespace {

Words host_seeds(const Path&) { return {"n[08-10,3],x[1-2]y[1-2]", "gpu-a01,gpu-b[099-101].site"}; }

void check_hosts(std::string_view input) {
  const auto hosts = launch::expand_host_list(input);
  if (!hosts) return;
  require(!has(*hosts, ""), "every host has a name");
  const auto again = launch::expand_host_list(join(*hosts, ","));
  require(again && *again == *hosts, "the names, written out, are the same list");
}

Words json_seeds(const Path&) {
  return {R"({"a": [1, -2.5e-7, 18446744073709551615, true, null], "b": {"\u00e9\ud83d\ude00\n": "x\"y"}})",
          R"([NaN, -Infinity, "NaN", {"k": 1, "k": 2.0}, 1e22, -0.0])"};
}

void check_json(std::string_view input) {
  const auto value = parse_json(input);
  if (!value) return require(!value.error().message.empty(), "a refusal has a reason");
  const std::string plain = dump_json(*value, {.allow_nan = true});
  const auto again = parse_json(dump_json(*value, {.indent = 2, .ascii = true, .allow_nan = true}));
  require(again.has_value(), "what was written can be read");
  require_same(dump_json(*again, {.allow_nan = true}), plain, "a value survives being written");
}

Words csv_seeds(const Path&) { return {"a,b,c\r\n1,\"two, \"\"2\"\"\",\r\n\n\"line\nend\",é", "x\n\"\"\n,\n"}; }

std::vector<Words> records_of(CsvReader reader) {
  std::vector<Words> records;
  while (reader.next()) records.emplace_back(reader.cells().begin(), reader.cells().end());
  return records;
}

void check_csv(std::string_view input) {
  const std::vector<Words> records = records_of(CsvReader::of_text(input));
  require(records_of(CsvReader::open(as_file(input)).value()) == records, "a file reads as its text does");
  const std::string row = fmt::format("{0},{0}\r\n", csv_cell(input));
  require(records_of(CsvReader::of_text(row)) == std::vector<Words>{Words(2, std::string(input))},
          "any cell reads back");
}

const Registration kHosts("hosts", {host_seeds, check_hosts, 500});
const Registration kJson("json", {json_seeds, check_json});
const Registration kCsv("csv", {csv_seeds, check_csv});

}  // namespace
}  // namespace srtctl::fuzz
