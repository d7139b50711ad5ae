#include "server/corpus/form_parts.hpp"

#include "classifier/mail/header.hpp"
#include "classifier/mail/parameters.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/corpus/limits.hpp"
#include "server/corpus/path.hpp"

namespace hamlet::corpus {
namespace {

constexpr std::size_t max_boundary_bytes = 200;  ///< RFC 2046 allows 70.
constexpr std::size_t max_part_header_bytes = 16 * 1024;

/// Skips to just past the next line that is `dashed_boundary`, and returns where the line end
/// before it began.
std::optional<std::uint64_t> skip_past_boundary(Input& input, std::string_view dashed_boundary) {
  constexpr std::size_t margin = 2;  // A line end before it; a line end or "--" after it.
  const std::size_t match_size = dashed_boundary.size() + 2 * margin;
  for (std::size_t start = 0;;) {
    const std::size_t offset = input.get_window().find(dashed_boundary, start);
    if (offset == std::string_view::npos) {
      input.skip(input.get_window().size() - std::min(input.get_window().size(), match_size));
      start = input.get_position() == 0 ? 0 : margin;
      const std::size_t window_size = input.get_window().size();
      if (input.peek(window_size + 1).size() == window_size) return std::nullopt;
      continue;
    }
    const std::string_view text = input.peek(offset + match_size);
    const std::string_view before = text.substr(0, offset);
    const std::string_view after = text.substr(offset + dashed_boundary.size());
    if ((input.get_position() + offset == 0 || before.ends_with('\n')) &&
        (after.empty() || after.starts_with("--") || ascii::is_space(after.front()))) {
      const std::uint64_t end = input.get_position() + offset - (before.ends_with("\r\n") ? 2 : 1);
      input.skip(offset + dashed_boundary.size());
      return end;
    }
    start = offset + 1;
  }
}

/// Reads a part's header, and stops before the line end that closes it.
FormPart read_part_header(Input& input) {
  const std::string_view text = input.peek(max_part_header_bytes).substr(0, max_part_header_bytes);
  const std::size_t end = std::min(text.find("\n\r\n"), text.find("\n\n"));
  if (end == std::string_view::npos) return {};
  LimitsReached ignored;
  const std::string_view disposition =
      parse_entity(ascii::trim(text.substr(0, end)), ignored).get_field("content-disposition");
  FormPart part{find_parameter(disposition, "name"),
                convert_backslashes(find_parameter(disposition, "filename")),
                {}};
  input.skip(text.find('\n', end + 1));
  return part;
}

}  // namespace

std::vector<FormPart> parse_form_parts(const Bytes& body, std::string_view content_type) {
  const std::string boundary = "--" + find_parameter(content_type, "boundary");
  Input input("", body);
  if (boundary == "--" || boundary.size() > max_boundary_bytes ||
      !skip_past_boundary(input, boundary)) {
    input.throw_if_failed();
    throw input.make_error(
        ErrorCode::invalid_input,
        "lacks the boundary of multipart/form-data: let the client set Content-Type");
  }
  std::vector<FormPart> parts;
  for (std::size_t count = 1; !input.peek(2).starts_with("--"); ++count) {
    if (count > max_form_parts) {
      throw input.make_error(
          ErrorCode::too_large,
          format_text("has over {} parts: send them in an archive", max_form_parts));
    }
    FormPart part = read_part_header(input);
    const std::uint64_t start = std::min(input.get_position() + 1, body.size);
    const std::optional<std::uint64_t> end = skip_past_boundary(input, boundary);
    part.bytes = body.get_slice(start, std::max(end.value_or(body.size), start) - start);
    part.bytes.is_truncated = !end;
    if (!end || part.bytes.size > 0 || !part.file_name.empty()) parts.push_back(std::move(part));
    if (!end) break;
  }
  return parts;
}

}  // namespace hamlet::corpus
