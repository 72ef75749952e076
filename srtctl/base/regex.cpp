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

bool Regex::found_in(std::string_view text) const {
  try {
    return boost::regex_search(text.data(), text.data() + text.size(), compiled_->expression,
                               boost::match_not_dot_newline);
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace srtctl
