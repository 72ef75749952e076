#include "srtctl/base/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "srtctl/base/random.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl {
namespace {

/// `shown` is the name for the error message.
Result<> create_as(const Path& path, const Path& shown, std::string_view bytes, unsigned mode) {
  Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file) return fail_errno("write", shown.native());
  TRY(write_all(file, bytes, shown.native()));
  // A network file system may report a full disk only on close.
  if (::close(file.release()) != 0) return fail_errno("write", shown.native());
  return {};
}

Path draft_beside(const Path& path) { return path.parent_path() / fmt::format(".srtctl-{}.tmp", random_hex(12)); }

Result<> put_in_place(const Path& draft, const Path& path, Result<> written) {
  if (written && ::rename(draft.c_str(), path.c_str()) != 0) written = fail_errno("write", path.native());
  if (!written) ::unlink(draft.c_str());
  return written;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

Result<Descriptor> open_file(const Path& path, int flags, unsigned mode) {
  // /dev/stdin cannot be opened again if it is a socket or another user's pipe, so use the open descriptor.
  Descriptor file(path.native() == "/dev/stdin" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                : ::open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!file) return fail_errno((flags & O_ACCMODE) == O_RDONLY ? "read" : "write", path.native());
  return file;
}

Result<Descriptor> open_for_append(const Path& path) { return open_file(path, O_WRONLY | O_CREAT | O_APPEND); }

Result<> write_all(const Descriptor& file, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(file.get(), bytes.data(), bytes.size()));
    if (written < 0) return fail_errno("write", name);
    bytes.remove_prefix(written);
  }
  return {};
}

Result<std::string> read_file(const Path& path, std::size_t limit) {
  const Descriptor file = TRY(open_file(path, O_RDONLY));
  struct stat status{};
  ::fstat(file.get(), &status);
  std::string bytes;
  // Pipes and kernel files do not report their true size, so the size is only a hint.
  std::size_t length = 0;
  for (std::size_t room = std::max<std::size_t>(status.st_size + 1, 4096);
       std::cmp_less_equal(status.st_size, limit);) {
    bytes.resize(room);
    const ssize_t count = TEMP_FAILURE_RETRY(::read(file.get(), bytes.data() + length, room - length));
    if (count < 0) return fail_errno("read", path.native());
    length += count;
    if (length > limit) break;
    if (count == 0) {
      bytes.resize(length);
      return bytes;
    }
    if (length == room) room *= 2;
  }
  return fail("{} is larger than the limit of {} MiB", path, limit / kMebibyte);
}

std::string read_part(const Path& path, std::size_t offset, std::size_t length) {
  const auto file = open_file(path, O_RDONLY | O_NONBLOCK);
  struct stat status{};
  if (!file || ::fstat(file->get(), &status) != 0 || std::cmp_less_equal(status.st_size, offset)) return {};
  std::string bytes(std::min(length, status.st_size - offset), '\0');
  const ssize_t count =
      TEMP_FAILURE_RETRY(::pread(file->get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)));
  bytes.resize(std::max<ssize_t>(count, 0));
  return bytes;
}

std::string read_tail(const Path& path, std::size_t length) {
  const std::size_t size = size_of_file(path);
  if (size <= length) return read_part(path, 0, length);
  std::string bytes = read_part(path, size - length, length);
  const std::size_t line_end = bytes.find('\n');
  return line_end + 1 < bytes.size() ? bytes.substr(line_end + 1) : bytes;
}

Result<> create_file(const Path& path, std::string_view bytes, unsigned mode) {
  return create_as(path, path, bytes, mode);
}

Result<> write_file(const Path& path, std::string_view bytes, unsigned mode) {
  const Path draft = draft_beside(path);
  return put_in_place(draft, path, create_as(draft, path, bytes, mode));
}

Result<> write_file_with(const Path& path, const std::function<Result<>(const Descriptor&)>& fill) {
  const Path draft = draft_beside(path);
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file) return fail_errno("write", path.native());
  Result<> written = fill(file);
  // A network file system may not report a full disk until the data is synced.
  if (written && ::fdatasync(file.get()) != 0) written = fail_errno("write", path.native());
  return put_in_place(draft, path, written);
}

Result<> read_in_pieces(const Path& path, const std::function<Result<>(std::string_view)>& use) {
  const Descriptor file = TRY(open_file(path, O_RDONLY));
  std::string piece(kMebibyte / 4, '\0');
  while (const ssize_t size = TEMP_FAILURE_RETRY(::read(file.get(), piece.data(), piece.size()))) {
    if (size < 0) return fail_errno("read", path.native());
    TRY(use(std::string_view(piece).substr(0, size)));
  }
  return {};
}

Result<> replace_content(const Path& file, std::string_view text) {
  std::error_code absent;
  const Path target = std::filesystem::canonical(file, absent);
  if (absent) return write_file(file, text);
  const std::filesystem::perms permissions = std::filesystem::status(target, absent).permissions();
  TRY(write_file(target, text, static_cast<unsigned>(permissions)));
  std::filesystem::permissions(target, permissions, absent);
  return {};
}

unsigned mode_of_copy(const Path& source) {
  struct stat status{};
  const bool is_file = ::stat(source.c_str(), &status) == 0 && S_ISREG(status.st_mode);
  return is_file ? (status.st_mode & 0666U) | 0600U : 0666U;
}

bool is_out_of_space(const Error& error) {
  return contains_any(error.message,
                      {std::generic_category().message(ENOSPC), std::generic_category().message(EDQUOT)});
}

Result<> make_directories(const Path& path) {
  std::error_code error;
  if (!path.empty()) std::filesystem::create_directories(path, error);
  if (error) return fail("cannot create {}: {}", path, error.message());
  return {};
}

Result<> copy_tree(const Path& source, const Path& target) {
  using enum std::filesystem::copy_options;
  TRY(make_directories(target.parent_path()));
  std::error_code error;
  std::filesystem::copy(source, target, recursive | skip_symlinks | overwrite_existing, error);
  if (error) return fail("cannot copy {} to {}: {}", source, target, error.message());
  return {};
}

Result<> remove_tree(const Path& path) {
  std::error_code error;
  std::filesystem::remove_all(path, error);
  if (error) return fail("cannot remove {}: {}", path, error.message());
  return {};
}

bool path_exists(const Path& path) { return ::access(path.c_str(), F_OK) == 0; }

bool is_folder(const Path& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error);
}

std::size_t size_of_file(const Path& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 ? status.st_size : 0;
}

std::vector<Path> list_folder(const Path& folder) {
  std::vector<Path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator it(folder, error), end; it != end; it.increment(error)) {
    entries.push_back(it->path());
  }
  std::ranges::sort(entries, {}, &Path::native);
  return entries;
}

Path absolute_path(const Path& path) {
  const Path normal = std::filesystem::absolute(path.empty() ? "." : path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

Path nearest_existing(Path path) {
  while (!path_exists(path) && path.has_relative_path()) path = path.parent_path();
  return path;
}

Path own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

Result<Descriptor> lock_file(const Path& path) {
  Descriptor file = TRY(open_file(path, O_RDWR | O_CREAT));
  if (TEMP_FAILURE_RETRY(::flock(file.get(), LOCK_EX)) != 0) return fail_errno("lock", path.native());
  return file;
}

bool is_locked(const Path& path) {
  const auto file = open_file(path, O_RDONLY);
  return file && ::flock(file->get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

std::optional<Descriptor> claim_name(std::string_view name) {
  Descriptor socket(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
  if (::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 && errno == EADDRINUSE)
    return std::nullopt;
  return socket;
}

Result<TemporaryFolder> TemporaryFolder::create() {
  std::string name = std::filesystem::temp_directory_path() / "srtctl-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) return fail_errno("create", name);
  return TemporaryFolder(name);
}

TemporaryFolder::~TemporaryFolder() {
  if (!path_.empty()) std::ignore = remove_tree(path_);
}

}  // namespace srtctl
