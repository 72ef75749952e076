#pragma once

#include <string>

#include "srtctl/base/json.hpp"

namespace srtctl::yaml {

/// A block's schema as a draft-07 document.
Json schema_document(std::string_view title, const Json& schema);

/// Markdown tables of every key in a block's schema: the top level, then a section for each block in it.
std::string reference_tables(const Json& schema);

}  // namespace srtctl::yaml
