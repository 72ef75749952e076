#pragma once

// An author may state that a change leaves a key's figures as they are, so that it needs no run.

#include "srtctl/matrix/matrix.hpp"

namespace srtctl::ci {

struct Waiver {
  Words keys;
  std::string reason;
};

/// `KEY...: REASON` from each line `No-rerun: ...` of the commits after `base`.
Result<Words> waivers_in_commits(const std::string& base);

/// Reads such texts. In a key only `*` is special. One that lacks a reason, or names no key, is reported.
std::vector<Waiver> read_waivers(const Words& texts, const matrix::Matrix& matrix, Diagnostics& findings);

}  // namespace srtctl::ci
