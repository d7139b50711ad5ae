#include "server/corpus/records/json_splitter.hpp"

#include <algorithm>
#include <utility>

#include "classifier/limits.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/corpus/bytes/decode.hpp"
#include "server/corpus/limits.hpp"

namespace hamlet::corpus {
namespace {

/// Tracks strings and brackets to find the end of a value.
struct ValueScanner {
  std::size_t depth = 0;
  bool is_in_string = false;
  bool is_escaped = false;
  bool is_closed = false;

  bool is_past_value(char c) {
    if (is_closed) return true;
    if (is_in_string) {
      is_in_string = is_escaped || c != '"';
      is_escaped = !is_escaped && c == '\\';
      return c == '\n';
    }
    if (c == '"') is_in_string = true;
    if (c == '{' || c == '[') return ++depth > max_json_depth;
    if (depth == 0) return c == ',' || c == ']' || c == '\n';
    if (c == '}' || c == ']') is_closed = --depth == 0;
    return false;
  }
};

}  // namespace

bool JsonSplitter::has_more() {
  skip(std::exchange(length_, 0));
  do {
    std::string_view text = input_.get_window();
    skip(ascii::take_while(text, ascii::is_space).size());
  } while (input_.get_window().empty() && input_.read_more());
  return !input_.get_window().empty();
}

bool JsonSplitter::skip_punctuation(char punctuation) {
  if (!has_more() || input_.get_window().front() != punctuation) return false;
  skip(1);
  return true;
}

std::optional<std::string_view> JsonSplitter::read_value() {
  has_more();
  const std::uint64_t start = input_.get_position();
  ValueScanner scanner;
  do {
    const std::string_view text = input_.get_window();
    while (length_ < text.size() && !scanner.is_past_value(text[length_])) ++length_;
    if (scanner.depth > max_json_depth) {
      throw make_syntax_error(format_text("it is nested more than {} deep", max_json_depth),
                              length_);
    }
    if (length_ > max_message_bytes) skip(std::exchange(length_, 0));
  } while (length_ == input_.get_window().size() && !scanner.is_closed && input_.read_more());
  if (input_.get_position() != start) return std::nullopt;
  return input_.get_window().substr(0, length_);
}

Error JsonSplitter::make_syntax_error(std::string_view cause, std::size_t offset) const {
  const std::string_view before = input_.get_window().substr(0, offset);
  return input_.make_error(ErrorCode::invalid_input,
                           format_text("is not valid JSON at line {} (byte {}): {}",
                                       line_ + std::ranges::count(before, '\n'),
                                       input_.get_position() + offset + 1, make_printable(cause)));
}

void JsonSplitter::skip(std::size_t count) {
  line_ += std::ranges::count(input_.get_window().substr(0, count), '\n');
  input_.skip(count);
}

}  // namespace hamlet::corpus
