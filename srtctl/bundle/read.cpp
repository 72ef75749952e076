#include "srtctl/bundle/read.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>

#include <map>

#include "srtctl/base/sha256.hpp"

namespace srtctl::bundle {
namespace {

constexpr std::int64_t kLargestBundleGibibytes = 1024;
constexpr std::int64_t kLargestManifest = 256 * kMebibyte;
constexpr std::size_t kMostMembers = 1'000'000;

bool stays_inside(const Path& name) { return !name.empty() && name.is_relative() && !has(name, ".."); }

class Unpacker {
 public:
  Unpacker(Path bundle, Path target, const MemberFilter& wanted)
      : bundle_(std::move(bundle)), target_(std::move(target)), wanted_(wanted) {}

  Result<Verification> unpack() {
    const Descriptor file = TRY(open_file(bundle_, O_RDONLY));
    archive_read_support_filter_zstd(archive_.get());
    archive_read_support_format_tar(archive_.get());
    if (archive_read_open_fd(archive_.get(), file.get(), block_.size()) != ARCHIVE_OK) return unreadable();
    archive_entry* entry = nullptr;
    for (std::size_t count = 1;; ++count) {
      const int status = archive_read_next_header(archive_.get(), &entry);
      if (status == ARCHIVE_EOF) return compare();
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return unreadable();
      if (count > kMostMembers) return fail("{} has more than the limit of {} members", bundle_, kMostMembers);
      TRY(read_member(entry));
    }
  }

 private:
  Failure unreadable() {
    const char* reason = archive_error_string(archive_.get());
    return fail("{} is damaged or is not a bundle: {}", bundle_, reason ? reason : "it ends too early");
  }

  Result<> read_member(archive_entry* entry) {
    const char* stored_name = archive_entry_pathname(entry);
    const Path name = Path(stored_name ? stored_name : "").lexically_normal();
    const std::string path = manifest_path(name.native());
    const std::int64_t size = archive_entry_size(entry);
    if (size < 0 || size > (kLargestBundleGibibytes << 30) - expanded_) {
      return fail("{} expands to more than the limit of {} GiB", bundle_, kLargestBundleGibibytes);
    }
    expanded_ += size;
    if (archive_entry_filetype(entry) == AE_IFDIR) return {};
    const bool is_plain = archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr;
    const bool is_manifest = path == kManifestName;
    if (!is_plain || !stays_inside(name) || found_.contains(path) || (is_manifest && manifest_)) {
      result_.extra.push_back(path);
      return {};
    }
    if (is_manifest && size > kLargestManifest) return fail("the manifest of {} is too large", bundle_);
    if (is_manifest) manifest_.emplace();

    Descriptor copy;
    if (wanted_ && wanted_(path)) {
      TRY(make_directories((target_ / name).parent_path()));
      copy = TRY(open_file(target_ / name, O_WRONLY | O_CREAT | O_EXCL));
    }
    Sha256 hash;
    while (const la_ssize_t count = archive_read_data(archive_.get(), block_.data(), block_.size())) {
      if (count < 0) return unreadable();
      const std::string_view bytes(block_.data(), count);
      hash.add(bytes);
      if (is_manifest) *manifest_ += bytes;
      if (copy) TRY(write_all(copy, bytes, (target_ / name).native()));
    }
    if (!is_manifest) found_[path] = {path, size, hash.finish()};
    return {};
  }

  Result<Verification> compare() {
    if (!manifest_) return fail("{} has no {}", bundle_, kManifestName);
    auto manifest = parse_manifest(*manifest_);
    if (!manifest)
      return fail("the manifest of {} is unreadable: {}", bundle_, manifest.error().message)
          .help(manifest.error().help);
    result_.manifest = std::move(*manifest);
    for (const Member& listed : result_.manifest.members) {
      const auto found = found_.extract(listed.path);
      if (!found) {
        result_.missing.push_back(listed.path);
      } else if (found.mapped().size != listed.size || found.mapped().sha256 != listed.sha256) {
        result_.changed.push_back(listed.path);
      }
    }
    for (const auto& [path, member] : found_) result_.extra.push_back(path);
    return std::move(result_);
  }

  Path bundle_;
  Path target_;
  const MemberFilter& wanted_;
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
  std::string block_ = std::string(kMebibyte / 4, '\0');
  std::int64_t expanded_ = 0;
  std::map<std::string, Member> found_;
  std::optional<std::string> manifest_;
  Verification result_;
};

}  // namespace

Result<Verification> verify(const Path& bundle) { return Unpacker(bundle, {}, {}).unpack(); }

Result<Verification> extract(const Path& bundle, const Path& target, const MemberFilter& wanted) {
  // Unpacking creates no links, so no link can lead a later member out of a folder that started empty.
  if (!is_folder(target) || !list_folder(target).empty()) return fail("{} is not an empty folder", target);
  return Unpacker(bundle, target, wanted).unpack();
}

Result<OpenedJob> open_job(const Path& path, const MemberFilter& wanted) {
  if (is_folder(path)) return OpenedJob{{absolute_path(path)}};
  TemporaryFolder copy = TRY(TemporaryFolder::create());
  if (!TRY(extract(path, copy.path(), wanted)).is_intact()) {
    return fail("{} differs from its manifest", path).help("`srtctl bundle verify` lists the differences");
  }
  const Path root = copy.path();
  return OpenedJob{{root}, std::move(copy)};
}

}  // namespace srtctl::bundle
