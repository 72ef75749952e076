#include "srtctl/base/regex.hpp"

#define BOOST_REGEX_STANDALONE
#include <boost/regex.hpp>

namespace srtctl {

struct Regex::Compiled {
  boost::regex expression;
};

Result<Regex> Regex::compile(std::string_view pattern) {
  try {
    return Regex(std::make_shared<Compiled>(Compiled{boost::regex(pattern.data(), pattern.data() + pattern.size())}));
  } catch (const boost::regex_error& error) {
    return fail("`{}` is not a regular expression: {}", pattern,
                boost::regex_traits<char>().error_string(error.code()));
  }
}

std::optional<std::string> Regex::first_group_in(std::string_view text) const {
  try {
    boost::cmatch match;
    const bool found = boost::regex_search(text.data(), text.data() + text.size(), match, compiled_->expression,
                                           boost::match_not_dot_newline);
    return found ? std::optional(match.str(1)) : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

}  // namespace srtctl
