#pragma once

// A target hands any bytes to one of our parsers, and throws if a property of the outcome does not hold.

#include <map>
#include <stdexcept>

#include "srtctl/base/files.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::fuzz {

struct Target {
  /// Valid inputs to start from. `root` is the repository's top folder.
  Words (*seeds)(const Path& root);
  void (*check)(std::string_view input);
  /// How many mutations the ordinary suite tries.
  int rounds = 2000;
};

inline std::map<std::string, Target>& targets() {
  static std::map<std::string, Target> all;
  return all;
}

struct Registration {
  Registration(const char* name, Target target) { targets().emplace(name, target); }
};

inline void require(bool holds, std::string_view property) {
  if (!holds) throw std::logic_error(fmt::format("it does not hold that {}", property));
}

inline void require_same(std::string_view one, std::string_view other, std::string_view property) {
  if (one != other) require(false, fmt::format("{}:\n{}\n--- but also\n{}", property, one, other));
}

/// A file that holds `bytes`, until the next call.
inline Path as_file(std::string_view bytes) {
  static const TemporaryFolder folder = TemporaryFolder::create().value();
  Path file = folder.path() / "input";
  std::filesystem::remove(file);
  require(create_file(file, bytes).has_value(), "the input can be saved");
  return file;
}

inline Words texts_in(const Path& folder) {
  Words texts;
  for (const Path& file : list_folder(folder)) texts.push_back(read_file(file).value());
  return texts;
}

}  // namespace srtctl::fuzz
