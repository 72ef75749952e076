#include "srtctl/bundle/tarball.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>

namespace srtctl::bundle {
namespace {

/// This class walks the folder itself, because libarchive's walker needs libacl, of which Debian has no static library.
class TarballWriter {
 public:
  explicit TarballWriter(Path file) : file_(std::move(file)) {}

  Result<> pack(const Path& folder) {
    archive_write_set_format_gnutar(tar_.get());
    archive_write_add_filter_gzip(tar_.get());
    TRY(check(archive_write_open_filename(tar_.get(), file_.c_str())));
    TRY(add(folder / ".", "."));
    return check(archive_write_close(tar_.get()));
  }

 private:
  Result<> check(la_ssize_t status) const {
    if (status >= ARCHIVE_WARN) return {};
    return fail("cannot write {}: {}", file_, std::generic_category().message(archive_errno(tar_.get())));
  }

  Result<> add(const Path& path, const Path& name) {
    struct stat status{};
    if (::lstat(path.c_str(), &status) != 0) return fail_errno("read", path.native());
    if (S_ISSOCK(status.st_mode)) return {};  // tar cannot store a socket.
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_copy_stat(entry.get(), &status);
    archive_entry_set_pathname(entry.get(), name.c_str());
    std::error_code ignored;
    if (S_ISLNK(status.st_mode)) archive_entry_set_symlink(entry.get(), read_symlink(path, ignored).c_str());
    TRY(check(archive_write_header(tar_.get(), entry.get())));
    if (S_ISREG(status.st_mode)) return add_content(path);
    if (!S_ISDIR(status.st_mode)) return {};
    if (::access(path.c_str(), R_OK | X_OK) != 0) return fail_errno("read", path.native());
    for (const Path& member : list_folder(path)) TRY(add(member, name / member.filename()));
    return {};
  }

  Result<> add_content(const Path& path) {
    return read_in_pieces(path, [this](std::string_view piece) {
      return check(archive_write_data(tar_.get(), piece.data(), piece.size()));
    });
  }

  Path file_;
  std::unique_ptr<archive, decltype(&archive_write_free)> tar_{archive_write_new(), archive_write_free};
};

}  // namespace

Result<> write_tarball(const Path& folder, const Path& file) { return TarballWriter(file).pack(folder); }

}  // namespace srtctl::bundle
