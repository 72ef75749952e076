#include "srtctl/node/checks.hpp"

#include <unistd.h>

#include "srtctl/process/run.hpp"

namespace srtctl::node {
namespace {

/// The lines of a file under /proc, each split into words.
std::vector<Words> proc_table(const Path& file) {
  const std::string text = read_file(file).value_or("");
  std::vector<Words> rows;
  for (const std::string_view line : split_lines(text)) {
    const auto words = split_blanks(line);
    rows.emplace_back(words.begin(), words.end());
  }
  return rows;
}

}  // namespace

std::string clock_fault() {
  struct Service {
    Words question;
    std::string_view good;
  };
  const Service services[] = {{{"timedatectl", "show", "--property=NTPSynchronized"}, "yes"},
                              {{"chronyc", "-n", "tracking"}, ": Normal"},
                              {{"ntpq", "-pn"}, "\n*"}};
  std::string fault;
  for (const Service& service : services) {
    const auto answer = process::output_of({service.question}, Seconds(2));
    if (!answer || trim(*answer).empty()) continue;
    if (contains(*answer, service.good)) return "";
    if (fault.empty()) fault = fmt::format("{}: {}", service.question[0], split_lines(trim(*answer)).back());
  }
  return fault;
}

bool ActivityMeter::was_busy() {
  constexpr double kBusyCores = 0.25;
  constexpr double kBusyBytesPerSecond = 256e3;
  const auto number = [](const Words& row, std::size_t at) {
    return at < row.size() ? parse_integer(row[at]).value_or(0) : 0;
  };
  std::int64_t ticks = 0;
  for (const Words& row : proc_table("/proc/stat")) {
    // Add up the times for user, nice, system and iowait.
    if (!row.empty() && row[0] == "cpu") ticks = number(row, 1) + number(row, 2) + number(row, 3) + number(row, 5);
  }
  std::int64_t bytes = 0;
  for (const Words& row : proc_table("/proc/net/dev")) bytes += number(row, 1);
  const double seconds = since(std::exchange(last_, now())).count();
  const auto worked =
      static_cast<double>(ticks - std::exchange(ticks_, ticks)) / static_cast<double>(::sysconf(_SC_CLK_TCK));
  const auto received = static_cast<double>(bytes - std::exchange(bytes_, bytes));
  return worked > kBusyCores * seconds || received > kBusyBytesPerSecond * seconds;
}

}  // namespace srtctl::node
