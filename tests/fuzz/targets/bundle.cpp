#include <archive.h>
#include <archive_entry.h>

#include "srtctl/base/sha256.hpp"
#include "srtctl/bundle/read.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace srtctl::fuzz {
namespace {

/// Random changes would get past neither zstd's checksum nor tar's. So an input lists the members, a line each, as
/// `TYPE NAME CONTENT`; the content of a link is its target.
std::string tar_of(std::string_view listing) {
  std::string tar;
  const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(), archive_write_free);
  archive_write_set_format_gnutar(writer.get());
  archive_write_set_bytes_per_block(writer.get(), 0);
  const auto keep = [](archive*, void* out, const void* bytes, std::size_t size) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_open(writer.get(), &tar, nullptr, keep, nullptr);
  for (const std::string_view line : split_lines(listing)) {
    const std::size_t gap = line.find(' ', 2);
    if (gap == std::string_view::npos) continue;
    const std::string content(line.substr(gap + 1));
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), std::string(line.substr(2, gap - 2)).c_str());
    archive_entry_set_filetype(entry.get(), line[0] == 'd' ? AE_IFDIR : line[0] == 's' ? AE_IFLNK : AE_IFREG);
    if (line[0] == 's') archive_entry_set_symlink(entry.get(), content.c_str());
    if (line[0] == 'h') archive_entry_set_hardlink(entry.get(), content.c_str());
    archive_entry_set_size(entry.get(), std::ssize(content));
    if (archive_write_header(writer.get(), entry.get()) != ARCHIVE_OK) continue;
    archive_write_data(writer.get(), content.data(), content.size());
  }
  archive_write_close(writer.get());
  return tar;
}

Words bundle_seeds(const Path&) {
  const bundle::Manifest manifest{.job_id = "7", .members = {{"logs/a", 4, sha256("text")}}};
  const std::string intact =
      fmt::format("d logs/ \nf logs/a text\nf {} {}\n", bundle::kManifestName, dump_json(to_json(manifest)));
  return {intact, "f ../out x\ns link ..\nf link/out x\nh twin logs/a\nf ./logs//b y\n" + intact, tar_of(intact)};
}

void check_archive(std::string_view bytes) {
  const TemporaryFolder folder = TemporaryFolder::create().value();
  const Path target = folder.path() / "target";
  std::filesystem::create_directory(target);
  // A reader that followed a name out of its folder must do no harm here.
  const auto harmless = [](std::string_view name) { return !name.starts_with('/') && !name.starts_with("../.."); };
  const auto found = bundle::extract(as_file(bytes), target, harmless);
  require(list_folder(folder.path()).size() == 1, "nothing is written beside the target");
  for (const auto& entry : std::filesystem::recursive_directory_iterator(target)) {
    require(!entry.is_symlink(), "no link is made");
  }
  if (!found || !found->is_intact()) return;
  for (const bundle::Member& member : found->manifest.members) {
    if (contains(member.path, "\\x")) continue;
    require_same(sha256(read_file(target / member.path).value_or("none")), member.sha256, "intact is intact");
  }
}

void check_bundle(std::string_view input) {
  check_archive(contains(input, "ustar") ? std::string(input) : tar_of(input));
}

const Registration kBundle("bundle", {bundle_seeds, check_bundle, 500});

}  // namespace
}  // namespace srtctl::fuzz
