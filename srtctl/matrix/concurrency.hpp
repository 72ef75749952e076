#pragma once

#include "srtctl/matrix/selection.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::matrix {

/// Returns the concurrencies of a search-space item that `selection` keeps. Its bounds act differently on each kind of
/// item.
Concurrencies concurrencies_of(const yaml::Node& item, bool is_fixed, bool is_multinode, const Selection& selection);

}  // namespace srtctl::matrix
