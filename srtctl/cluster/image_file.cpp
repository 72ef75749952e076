#include "srtctl/cluster/image_file.hpp"

#include <unistd.h>

#include <cstring>

namespace srtctl::cluster {
namespace {

// Offsets in a squashfs superblock, in the header of Apptainer's SIF, and in an ext3 file system.
constexpr std::size_t kSquashfsLength = 40;
constexpr std::size_t kSifMagic = 32;
constexpr std::size_t kSifDataOffset = 112;
constexpr std::size_t kSifDataLength = 120;
constexpr std::size_t kExt3Magic = 1080;
constexpr std::size_t kImageHeaderLength = 2048;

/// The formats are little-endian, as are the machines that srtctl runs on.
std::uint64_t number_at(std::string_view header, std::size_t offset) {
  std::uint64_t number = 0;
  std::memcpy(&number, header.data() + offset, sizeof number);
  return number;
}

}  // namespace

Result<> check_image_file(const Path& file, plan::ContainerRuntime runtime) {
  if (::access(file.c_str(), R_OK) != 0) return fail_errno("read the image", file.native());
  std::string header = read_part(file, 0, kImageHeaderLength);
  header.resize(kImageHeaderLength);
  const auto has_magic = [&](std::size_t offset, std::string_view magic) {
    return header.compare(offset, magic.size(), magic) == 0;
  };
  const bool is_apptainer = runtime == plan::ContainerRuntime::apptainer;
  const bool is_sif = has_magic(kSifMagic, "SIF_MAGIC");
  if (is_sif && !is_apptainer) {
    return fail("{} is an Apptainer image, which pyxis cannot run", file)
        .help("set `container_runtime: apptainer` in the cluster file, or import the image with enroot");
  }
  if (is_apptainer && has_magic(kExt3Magic, "\x53\xef")) return {};
  if (!is_sif && !has_magic(0, "hsqs")) {
    return fail("{} is not a {} image", file, is_apptainer ? "SIF or squashfs" : "squashfs")
        .help(is_apptainer ? "make an image with `apptainer pull`" : "make one with `enroot import`");
  }
  const std::uint64_t length = is_sif ? number_at(header, kSifDataOffset) + number_at(header, kSifDataLength)
                                      : number_at(header, kSquashfsLength);
  if (const std::size_t size = size_of_file(file); size < length || length == 0) {
    return fail("the image {} is cut short: it has {} of its {} bytes", file, size, length)
        .help("copy or import it again");
  }
  return {};
}

}  // namespace srtctl::cluster
