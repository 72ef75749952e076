#pragma once

// An author may state that a change leaves a key's figures as they are, so that it needs no run.

#include "srtctl/matrix/matrix.hpp"

namespace srtctl::ci {

struct Waiver {
  Words keys;
  std::string reason;
};

/// Returns the text `KEY...: REASON` of each `No-rerun:` line in the commits after `base`.
Result<Words> waivers_in_commits(const std::string& base);

/// Parses those texts. In a key, only `*` is special. A waiver that lacks a reason or names no key is reported and left
/// out.
std::vector<Waiver> read_waivers(const Words& texts, const matrix::Matrix& matrix, Diagnostics& findings);

}  // namespace srtctl::ci
