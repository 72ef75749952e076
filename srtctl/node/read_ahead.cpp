#include "srtctl/node/read_ahead.hpp"

#include <fcntl.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <atomic>

#include "srtctl/base/clock.hpp"
#include "srtctl/base/parallel.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::node {
namespace {

constexpr std::size_t kReadAheadStreams = 8;
/// The engines need memory too. Weights that do not fit would push out those that were read first.
constexpr double kShareOfFreeMemory = 0.8;
constexpr double kBytesInAGigabyte = 1e9;

bool is_on_shared_file_system(const Path& path) {
  // The magic numbers of NFS, Lustre, GPFS, BeeGFS, Ceph, Weka, PanFS, two versions of SMB, and FUSE.
  constexpr std::uint32_t kTypes[] = {0x6969,     0x0BD00BD0, 0x47504653, 0x19830326, 0x00C36400,
                                      0x18031977, 0xAAD7AAEA, 0xFF534D42, 0xFE534D42, 0x65735546};
  struct statfs system{};
  return ::statfs(path.c_str(), &system) == 0 && has(kTypes, static_cast<std::uint32_t>(system.f_type));
}

/// A model often has its weights in several formats. Engines take the first format of this list that exists.
std::vector<Path> weight_files(const Path& folder) {
  for (const char* extension : {".safetensors", ".bin", ".pt", ".gguf"}) {
    std::vector<Path> files = is_folder(folder) ? list_folder(folder) : std::vector{folder};
    std::erase_if(files, [&](const Path& file) { return file.extension() != extension; });
    if (!files.empty()) return files;
  }
  return {};
}

double bytes_in_meminfo(const Path& file, std::string_view label) {
  const std::string text = read_file(file).value_or("");
  const auto words = split_blanks(text);
  const auto found = std::ranges::find(words, label);
  return words.end() - found < 2 ? 0 : parse_number(found[1]).value_or(0) * 1024;
}

double free_memory() {
  double bytes = bytes_in_meminfo("/proc/meminfo", "MemAvailable:");
  // On Grace, each GPU's memory is a NUMA node without processors. The page cache must not spill into it.
  for (const Path& numa_node : list_folder("/sys/devices/system/node")) {
    const auto processors = read_file(numa_node / "cpulist");
    if (processors && trim(*processors).empty()) bytes -= bytes_in_meminfo(numa_node / "meminfo", "MemFree:");
  }
  // The page cache counts against the job's own limit.
  const std::string groups = read_file("/proc/self/cgroup").value_or("");
  for (const std::string_view line : split_lines(groups)) {
    const auto fields = split(line, ':');
    if (fields.size() != 3 || !is_one_of(fields[1], {"", "memory"})) continue;
    const Path root = Path("/sys/fs/cgroup") / fields[1];
    for (Path group = Path(fields[2]).relative_path();; group = group.parent_path()) {
      const auto limit = read_file(root / group / (fields[1].empty() ? "memory.max" : "memory.limit_in_bytes"));
      bytes = std::min(bytes, parse_number(trim(limit.value_or(""))).value_or(bytes));
      if (group.empty()) break;
    }
  }
  return bytes;
}

std::string read_weights(const std::vector<Path>& files, const std::function<bool()>& is_too_late) {
  double total = 0;
  for (const Path& file : files) total += static_cast<double>(size_of_file(file));
  if (const double room = kShareOfFreeMemory * free_memory(); total > room) {
    return fmt::format("the weights were not read ahead: they have {:.1f} GB, and there is room for {:.1f} GB",
                       total / kBytesInAGigabyte, room / kBytesInAGigabyte);
  }
  const Instant start = now();
  std::atomic<std::int64_t> done = 0;
  const auto read_one = [&](std::size_t index) {
    const auto file = open_file(files[index], O_RDONLY);
    if (!file) return;
    ::posix_fadvise(file->get(), 0, 0, POSIX_FADV_SEQUENTIAL);
    std::vector<char> piece(16 * kMebibyte);
    for (ssize_t got = 0; !is_too_late() && (got = ::read(file->get(), piece.data(), piece.size())) > 0;) done += got;
  };
  parallel_for(files.size(), read_one, kReadAheadStreams);
  return fmt::format("read {:.1f} of {:.1f} GB of weights ahead in {}", static_cast<double>(done) / kBytesInAGigabyte,
                     total / kBytesInAGigabyte, format_duration(since(start)));
}

}  // namespace

std::jthread read_ahead(const Path& folder, bool even_if_local, const record::JobDirectory& job,
                        const std::string& node) {
  return std::jthread([=](const std::stop_token& token) {
    if (!even_if_local && !is_on_shared_file_system(folder)) return;
    const std::vector<Path> files = weight_files(folder);
    if (files.empty()) return;
    const std::string outcome =
        read_weights(files, [&] { return token.stop_requested() || path_exists(job.server_ready()); });
    std::ignore = write_file(job.logs() / fmt::format("read_ahead_{}.out", node), outcome + "\n");
  });
}

}  // namespace srtctl::node
