#include "srtctl/bundle/create.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <set>

#include "srtctl/base/clock.hpp"
#include "srtctl/base/sha256.hpp"
#include "srtctl/base/version.hpp"

namespace srtctl::bundle {
namespace {

/// A tar archive that is being written.
struct TarWriter {
  std::string name;  // For error messages.
  std::unique_ptr<archive, decltype(&archive_write_free)> tar{archive_write_new(), archive_write_free};

  Result<> check(la_ssize_t status) const {
    if (status >= ARCHIVE_WARN) return {};
    return fail("cannot write {}: {}", name, std::generic_category().message(archive_errno(tar.get())));
  }

  /// `describe` fills in the member's type, size and times.
  Result<> begin_member(const Path& member, const std::function<void(archive_entry*)>& describe) const {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), member.c_str());
    describe(entry.get());
    return check(archive_write_header(tar.get(), entry.get()));
  }

  Result<> write(std::string_view bytes) const {
    return check(archive_write_data(tar.get(), bytes.data(), bytes.size()));
  }
};

/// This function walks a folder itself, because libarchive's walker needs libacl, of which Debian has no static
/// library.
Result<> add_as_it_is(const TarWriter& out, const Path& path, const Path& name) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0) return fail_errno("read", path.native());
  if (S_ISSOCK(status.st_mode)) return {};  // tar cannot store a socket.
  TRY(out.begin_member(name, [&](archive_entry* entry) {
    archive_entry_copy_stat(entry, &status);
    std::error_code ignored;
    if (S_ISLNK(status.st_mode)) archive_entry_set_symlink(entry, read_symlink(path, ignored).c_str());
  }));
  if (S_ISREG(status.st_mode)) return read_in_pieces(path, [&](std::string_view piece) { return out.write(piece); });
  if (!S_ISDIR(status.st_mode)) return {};
  if (::access(path.c_str(), R_OK | X_OK) != 0) return fail_errno("read", path.native());
  for (const Path& member : list_folder(path)) TRY(add_as_it_is(out, member, name / member.filename()));
  return {};
}

class Packer {
 public:
  Packer(const Contents& contents, std::set<Path> excluded)
      : contents_(contents), excluded_(std::move(excluded)), manifest_(contents.manifest) {}

  Result<Manifest> pack(const Path& root, int output) {
    archive_write_set_format_pax_restricted(out_.tar.get());
    archive_write_add_filter_zstd(out_.tar.get());
    // Use the fastest level. A cancelled job must finish its bundle before Slurm kills it, and logs shrink well at any
    // level.
    archive_write_set_options(out_.tar.get(), "zstd:compression-level=1,pax:hdrcharset=BINARY");
    TRY(out_.check(archive_write_open_fd(out_.tar.get(), output)));
    TRY(add_folder(root, TRY(open_file(root, O_RDONLY | O_DIRECTORY)), ""));

    std::set<std::string_view> packed;
    for (const Member& member : manifest_.members) packed.insert(member.path);
    for (const HostFile& file : contents_.expected) {
      if (!packed.contains(file.path)) manifest_.never_arrived.push_back(file);
    }
    manifest_.created_by = fmt::format("srtctl {} {}", version(), build_commit());
    Manifest finished = manifest_;
    TRY(add_text(std::string(kManifestName), dump_json(to_json(finished), {.indent = 1}) + "\n"));
    TRY(out_.check(archive_write_close(out_.tar.get())));
    return finished;
  }

 private:
  /// Entries are opened relative to their folder's descriptor. So if an entry is swapped for a link meanwhile, the link
  /// is not followed.
  Result<> add_folder(const Path& path, const Descriptor& folder, const std::string& prefix) {
    for (const Path& entry : list_folder(path)) {
      const std::string name = prefix + entry.filename().native();
      if (excluded_.contains(entry) || name == kManifestName) continue;
      const Descriptor file(
          ::openat(folder.get(), entry.filename().c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
      struct stat status{};
      if (!file || ::fstat(file.get(), &status) != 0) {
        leave_out(name, errno == ELOOP ? "it is a link" : std::generic_category().message(errno));
      } else if (S_ISDIR(status.st_mode)) {
        TRY(add_folder(entry, file, name + "/"));
      } else if (!S_ISREG(status.st_mode)) {
        leave_out(name, "it is not a plain file");
      } else if (const std::string* text = contents_.replacements.find(name)) {
        TRY(add_text(name, *text));
      } else {
        TRY(add_file(name, entry, file, status));
      }
    }
    return {};
  }

  void leave_out(const std::string& name, std::string reason) {
    manifest_.left_out.push_back({manifest_path(name), std::move(reason)});
  }

  Result<> begin_member(const std::string& name, std::int64_t size, std::time_t modified) {
    return out_.begin_member(name, [&](archive_entry* entry) {
      archive_entry_set_mode(entry, AE_IFREG | 0644);
      archive_entry_set_size(entry, size);
      archive_entry_set_mtime(entry, modified, 0);
    });
  }

  Result<> add_text(const std::string& name, std::string_view text) {
    TRY(begin_member(name, std::ssize(text), static_cast<std::time_t>(unix_now())));
    manifest_.members.push_back({manifest_path(name), std::ssize(text), sha256(text)});
    return out_.write(text);
  }

  /// Packs only as many bytes as the file had when it was opened, because a log may still be growing.
  Result<> add_file(const std::string& name, const Path& path, const Descriptor& file, const struct stat& status) {
    TRY(begin_member(name, status.st_size, status.st_mtime));
    Sha256 hash;
    bool cut_short = false;
    for (std::int64_t left = status.st_size; left > 0;) {
      const std::int64_t wanted = std::min<std::int64_t>(left, kMebibyte / 4);
      block_.resize(wanted);
      ssize_t count = cut_short ? 0 : TEMP_FAILURE_RETRY(::read(file.get(), block_.data(), wanted));
      if (count <= 0) {
        if (!std::exchange(cut_short, true)) leave_out(name, "its end could not be read, and is stored as zeros");
        std::ranges::fill(block_, '\0');
        count = wanted;
      }
      block_.resize(count);
      contents_.secrets.overwrite(block_, path, status.st_size - left);
      hash.add(block_);
      TRY(out_.write(block_));
      left -= count;
    }
    manifest_.members.push_back({manifest_path(name), status.st_size, hash.finish()});
    return {};
  }

  const Contents& contents_;
  std::set<Path> excluded_;
  Manifest manifest_;
  std::string block_;
  TarWriter out_{"the bundle"};
};

}  // namespace

Result<Manifest> create(const record::JobDirectory& job, const Contents& contents, const Path& file) {
  const record::JobDirectory at{absolute_path(job.root)};
  const Path target = absolute_path(file);
  const auto draft_of = [](const Path& bundle) {
    return bundle.parent_path() / ("." + bundle.filename().native() + ".tmp");
  };
  const Path draft = draft_of(target);
  // The lock keeps two writers apart. The draft has a fixed name, so that the next writer replaces the draft of a
  // writer that was killed.
  Descriptor output = TRY(lock_file(draft));
  if (!path_exists(draft)) return create(job, contents, file);
  if (::ftruncate(output.get(), 0) != 0) return fail_errno("write", draft.native());
  auto manifest =
      Packer(contents, {at.runtime(), at.bundle(), draft_of(at.bundle()), target, draft}).pack(at.root, output.get());
  if (manifest && (::fsync(output.get()) != 0 || ::rename(draft.c_str(), target.c_str()) != 0)) {
    manifest = tl::unexpected<Error>(fail_errno("write", target.native()).error);
  }
  if (!manifest) ::unlink(draft.c_str());
  return manifest;
}

Result<> write_tarball(const Path& folder, const Path& file) {
  const TarWriter out{file};
  archive_write_set_format_gnutar(out.tar.get());
  archive_write_add_filter_gzip(out.tar.get());
  TRY(out.check(archive_write_open_filename(out.tar.get(), file.c_str())));
  TRY(add_as_it_is(out, folder / ".", "."));
  return out.check(archive_write_close(out.tar.get()));
}

}  // namespace srtctl::bundle
