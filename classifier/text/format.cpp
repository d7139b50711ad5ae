#include "classifier/text/format.hpp"

#include <iterator>

namespace hamlet {

void append_formatted(std::string& output, std::string_view pattern, std::format_args arguments) {
  std::vformat_to(std::back_inserter(output), pattern, arguments);
}

}  // namespace hamlet
