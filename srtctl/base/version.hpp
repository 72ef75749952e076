#pragma once

#include <string_view>

namespace srtctl {

std::string_view version();

/// The 40 hex digits of the commit that this program was built from; empty if it was built outside a checkout.
std::string_view build_commit();

}  // namespace srtctl
