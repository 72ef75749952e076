#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "srtctl/base/files.hpp"

struct SHA256state_st;

namespace srtctl {

class Sha256 {
 public:
  Sha256();
  ~Sha256();

  void add(std::string_view bytes);
  /// The digest in lower-case hex.
  std::string finish();

 private:
  std::unique_ptr<SHA256state_st> state_;
};

std::string sha256(std::string_view bytes);
Result<std::string> sha256_of_file(const Path& path);

}  // namespace srtctl
