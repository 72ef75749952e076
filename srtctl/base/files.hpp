#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "srtctl/base/result.hpp"

namespace srtctl {

using Path = std::filesystem::path;

constexpr std::size_t kMebibyte = std::size_t{1} << 20;

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// Calls open(2). The descriptor is closed on exec.
Result<Descriptor> open_file(const Path& path, int flags, unsigned mode = 0666);
Result<Descriptor> open_for_append(const Path& path);
/// `name` is for the error message.
Result<> write_all(const Descriptor& file, std::string_view bytes, std::string_view name);

/// The whole file, or an error if it is longer than `limit` bytes.
Result<std::string> read_file(const Path& path, std::size_t limit = 1024 * kMebibyte);
/// Passes the file to `use` in pieces, because the file may be too large for memory. Stops at the first failure of
/// `use`.
Result<> read_in_pieces(const Path& path, const std::function<Result<>(std::string_view)>& use);

/// At most `length` bytes from `offset` on; nothing if the file cannot be read.
std::string read_part(const Path& path, std::size_t offset, std::size_t length);
/// Reads at most `length` bytes from the end of a file. If possible, the result begins at the start of a line.
std::string read_tail(const Path& path, std::size_t length);

/// Replaces the file in one step, so that no reader sees half of it. The umask applies to `mode`.
Result<> write_file(const Path& path, std::string_view bytes, unsigned mode = 0666);

/// Like write_file(), for content that is too large for memory. `fill` writes the content.
Result<> write_file_with(const Path& path, const std::function<Result<>(const Descriptor&)>& fill);

/// Like write_file(), for a file of the user's. The file keeps its permissions, and a link to the file stays a link.
Result<> replace_content(const Path& file, std::string_view text);
/// The mode for a file that is made from `source`. The file is no more readable than `source`, and its owner can write
/// it.
unsigned mode_of_copy(const Path& source);
/// Writes a file that must not exist yet.
Result<> create_file(const Path& path, std::string_view bytes, unsigned mode = 0666);

/// Whether a write has failed for a full disk or a spent quota.
bool is_out_of_space(const Error& error);

Result<> make_directories(const Path& path);
/// Copies a file or a whole folder over whatever is at `target`. Links are not copied. The folders above `target` are
/// created.
Result<> copy_tree(const Path& source, const Path& target);
/// Removes a file or a folder, if it is there.
Result<> remove_tree(const Path& path);

// These functions return false or 0 where std::filesystem would throw.
bool path_exists(const Path& path);
bool is_folder(const Path& path);
std::size_t size_of_file(const Path& path);

/// The entries of a folder in name order; none if it cannot be read.
std::vector<Path> list_folder(const Path& folder);

/// Makes `path` absolute. `.`, `..` and a trailing slash are resolved as text, without looking at the disk.
Path absolute_path(const Path& path);
/// Returns `path` if it exists, or else the nearest folder above it that exists. `path` must be absolute.
Path nearest_existing(Path path);
Path own_executable();

/// Waits for an exclusive lock on `path`, which is held until the descriptor closes.
Result<Descriptor> lock_file(const Path& path);

/// Whether some process holds the lock that lock_file() takes.
bool is_locked(const Path& path);

/// Claims a name on this machine, against the processes of all users, until the descriptor closes. Returns nothing if
/// the name is taken. The claim is an abstract socket, so it is freed however its owner ends.
std::optional<Descriptor> claim_name(std::string_view name);

/// A fresh private folder under the system's temporary one, removed with the object.
class TemporaryFolder {
 public:
  static Result<TemporaryFolder> create();
  TemporaryFolder(TemporaryFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~TemporaryFolder();

  const Path& path() const { return path_; }

 private:
  explicit TemporaryFolder(Path path) : path_(std::move(path)) {}
  Path path_;
};

}  // namespace srtctl

template <>
struct fmt::formatter<std::filesystem::path> : fmt::formatter<std::string_view> {
  auto format(const std::filesystem::path& path, fmt::format_context& context) const {
    return fmt::formatter<std::string_view>::format(path.native(), context);
  }
};
