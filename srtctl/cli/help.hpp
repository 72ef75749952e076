#pragma once

#include "srtctl/cli/command.hpp"

namespace srtctl::cli {

std::string_view heading_of(Group group);
/// "-f, --file FILE".
std::string spelling_of(const Option& option);
/// The option's help text, with its choices and its default.
std::string description_of(const Option& option);
/// "srtctl validate [OPTIONS] PATH...".
std::string usage_of(const Command& command);

std::string help_for(const Command& command);
/// The list of `commands`, under their headings.
std::string overview_of(const std::vector<Command>& commands);

}  // namespace srtctl::cli
