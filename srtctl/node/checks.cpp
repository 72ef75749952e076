#include "srtctl/node/checks.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <sys/stat.h>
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

/// The usable address of each interface that is up.
TextMap interface_addresses() {
  TextMap addresses;
  ifaddrs* list = nullptr;
  if (::getifaddrs(&list) != 0) return addresses;
  for (const ifaddrs* entry = list; entry; entry = entry->ifa_next) {
    if (!entry->ifa_addr || entry->ifa_addr->sa_family != AF_INET || (entry->ifa_flags & IFF_UP) == 0) continue;
    const std::string address = ::inet_ntoa(reinterpret_cast<const sockaddr_in*>(entry->ifa_addr)->sin_addr);
    if (!address.starts_with("127.") && !address.starts_with("169.254."))
      addresses.set_default(entry->ifa_name, address);
  }
  ::freeifaddrs(list);
  return addresses;
}

std::optional<int> owner_of_socket(const std::string& inode) {
  const Path wanted = fmt::format("socket:[{}]", inode);
  for (const Path& process : list_folder("/proc")) {
    const auto pid = parse_integer(process.filename().native());
    if (!pid) continue;
    for (const Path& descriptor : list_folder(process / "fd")) {
      std::error_code ignored;
      if (std::filesystem::read_symlink(descriptor, ignored) == wanted) return static_cast<int>(*pid);
    }
  }
  return std::nullopt;
}

std::string describe_port_holder(int port) {
  constexpr std::size_t kLocalAddress = 1;
  constexpr std::size_t kUid = 7;
  constexpr std::size_t kInode = 9;
  for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    for (const Words& row : proc_table(table)) {
      if (row.size() <= kInode || row[kInode] == "0" || !row[kLocalAddress].ends_with(fmt::format(":{:04X}", port)))
        continue;
      const auto pid = owner_of_socket(row[kInode]);
      return pid ? describe_process(*pid) : "a process of uid " + row[kUid];
    }
  }
  return "an unknown process";
}

}  // namespace

std::string address_of_interface(const std::string& name) { return interface_addresses().get(name); }

std::string default_address() {
  const TextMap addresses = interface_addresses();
  for (const Words& route : proc_table("/proc/net/route")) {
    if (route.size() > 1 && route[1] == "00000000" && addresses.contains(route[0])) return addresses.get(route[0]);
  }
  return addresses.empty() ? "" : addresses.begin()->second;
}

std::optional<std::string> port_holder(const std::string& address, int port) {
  const Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  const sockaddr_in endpoint{AF_INET, htons(static_cast<std::uint16_t>(port)), {::inet_addr(address.c_str())}, {}};
  const bool bound = ::bind(socket.get(), reinterpret_cast<const sockaddr*>(&endpoint), sizeof endpoint) == 0;
  if (bound || errno != EADDRINUSE) return std::nullopt;
  return describe_port_holder(port);
}

std::string describe_process(int pid) {
  const Path folder = fmt::format("/proc/{}", pid);
  struct stat status{};
  if (::stat(folder.c_str(), &status) != 0) return fmt::format("pid {}", pid);
  return fmt::format("{} (pid {}, uid {})", trim(read_file(folder / "comm").value_or("?")), pid, status.st_uid);
}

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
    // User, nice, system and waiting for a disk.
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
