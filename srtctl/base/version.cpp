#include "srtctl/base/version.hpp"

extern const char kSrtctlCommit[];

namespace srtctl {

std::string_view version() { return SRTCTL_VERSION; }
std::string_view build_commit() { return kSrtctlCommit; }

}  // namespace srtctl
