#include "srtctl/bundle/tarball.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

namespace srtctl::bundle {

Result<> write_tarball(const Path& folder, const Path& file) {
  const std::unique_ptr<archive, decltype(&archive_read_free)> disk(archive_read_disk_new(), archive_read_free);
  const std::unique_ptr<archive, decltype(&archive_write_free)> tar(archive_write_new(), archive_write_free);
  const auto check = [&](archive* source, la_ssize_t status) -> Result<la_ssize_t> {
    if (status >= ARCHIVE_WARN) return status;
    return fail("cannot write {}: {}", file, std::generic_category().message(archive_errno(source)));
  };
  archive_write_set_format_gnutar(tar.get());
  archive_write_add_filter_gzip(tar.get());
  archive_read_disk_set_behavior(disk.get(),
                                 ARCHIVE_READDISK_NO_XATTR | ARCHIVE_READDISK_NO_ACL | ARCHIVE_READDISK_NO_FFLAGS);
  TRY(check(tar.get(), archive_write_open_filename(tar.get(), file.c_str())));
  TRY(check(disk.get(), archive_read_disk_open(disk.get(), folder.c_str())));

  std::string block(kMebibyte / 4, '\0');
  for (archive_entry* entry = nullptr;
       TRY(check(disk.get(), archive_read_next_header(disk.get(), &entry))) != ARCHIVE_EOF;) {
    archive_read_disk_descend(disk.get());
    const Path name = Path(archive_entry_pathname(entry)).lexically_relative(folder);
    archive_entry_set_pathname(entry, (name == "." ? name : "." / name).c_str());
    TRY(check(tar.get(), archive_write_header(tar.get(), entry)));
    while (const la_ssize_t count = TRY(check(disk.get(), archive_read_data(disk.get(), block.data(), block.size())))) {
      TRY(check(tar.get(), archive_write_data(tar.get(), block.data(), count)));
    }
  }
  TRY(check(tar.get(), archive_write_close(tar.get())));
  return {};
}

}  // namespace srtctl::bundle
