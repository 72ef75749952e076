#pragma once

#include <string_view>

namespace srtctl {

/// Whether a variable, key or flag of this name holds a credential: `HF_TOKEN` and `--api-key` do, `max-tokens` and
/// `DYN_TOKENIZER` do not.
bool is_secret_name(std::string_view name);

/// Whether `value`, given under `name`, is a credential and not a number, a switch or a reference to a variable.
bool is_secret(std::string_view name, std::string_view value);

}  // namespace srtctl
