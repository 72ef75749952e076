#include "srtctl/base/environment.hpp"

#include <unistd.h>

#include <cstdlib>

namespace srtctl {

TextMap current_environment() {
  TextMap variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
      variables.set_default(text.substr(0, equals), std::string(text.substr(equals + 1)));
    }
  }
  return variables;
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace srtctl
