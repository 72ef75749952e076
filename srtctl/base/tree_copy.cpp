#include "srtctl/base/tree_copy.hpp"

namespace srtctl {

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

}  // namespace srtctl
