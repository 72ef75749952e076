#include "srtctl/node/checks.hpp"

#include <unistd.h>

#include "srtctl/process/run.hpp"

namespace srtctl::node {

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
  const auto number = [](std::string_view line, std::size_t at) {
    const auto words = split_blanks(line);
    return at < words.size() ? parse_integer(words[at]).value_or(0) : 0;
  };
  const std::string stat = read_file("/proc/stat").value_or("");
  const std::string_view all_cpus = split(stat, '\n').front();
  // Add up the times for user, nice, system and iowait.
  const std::int64_t ticks = number(all_cpus, 1) + number(all_cpus, 2) + number(all_cpus, 3) + number(all_cpus, 5);
  const std::string devices = read_file("/proc/net/dev").value_or("");
  std::int64_t bytes = 0;
  for (const std::string_view device : split_lines(devices)) bytes += number(device, 1);
  const double seconds = since(std::exchange(last_, now())).count();
  const auto worked =
      static_cast<double>(ticks - std::exchange(ticks_, ticks)) / static_cast<double>(::sysconf(_SC_CLK_TCK));
  const auto received = static_cast<double>(bytes - std::exchange(bytes_, bytes));
  return worked > kBusyCores * seconds || received > kBusyBytesPerSecond * seconds;
}

}  // namespace srtctl::node
