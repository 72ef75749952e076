#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "srtctl/yaml/parse.hpp"

namespace srtctl::matrix {

/// The files of a work tree or of a commit. Any thread may ask for a file. Each file is read and parsed once, and the
/// result lives as long as this object.
class Files {
 public:
  using Reader = std::function<Result<std::string>(const Path&)>;

  struct Parsed {
    std::optional<yaml::Document> document;
    Diagnostics diagnostics;
  };

  explicit Files(Reader reader) : reader_(std::move(reader)) {}
  /// Shares the files of `others`, and reads only the paths in `differing` anew.
  Files(Reader reader, std::shared_ptr<const Files> others, std::set<Path> differing)
      : reader_(std::move(reader)), others_(std::move(others)), differing_(std::move(differing)) {}

  const Result<std::string>& read(const Path& path) const;
  bool has(const Path& path) const { return read(path).has_value(); }
  const Parsed& parse(const Path& path) const;
  /// Parses a recipe. To save memory, only the first few hundred recipes are kept, and the others are parsed for each
  /// use.
  std::shared_ptr<const Parsed> parse_recipe(const Path& path) const;
  /// Returns the file's tree, or null if it has none. The file's findings are added to `diagnostics`.
  const yaml::Node* tree(const Path& path, Diagnostics& diagnostics) const;

 private:
  struct Slot {
    std::once_flag was_read;
    std::once_flag was_parsed;
    Result<std::string> text;
    Parsed parsed;
    std::once_flag was_placed;
    bool is_kept_recipe = false;
  };

  bool is_shared(const Path& path) const { return others_ && !differing_.contains(path); }
  Slot& slot_of(const Path& path) const;
  Parsed parse_anew(const Path& path) const;

  Reader reader_;
  std::shared_ptr<const Files> others_;
  std::set<Path> differing_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Slot> slots_;
  mutable std::atomic<int> recipes_ = 0;
};

}  // namespace srtctl::matrix
