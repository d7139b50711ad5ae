#include "classifier/mail/attached.hpp"

#include "classifier/mail/mime.hpp"
#include "classifier/text/ascii.hpp"

namespace hamlet {
namespace {

void collect_attached_messages(const Part& part, std::vector<std::string>& messages) {
  if (part.type.starts_with("multipart/")) {
    for (const Part& child : part.children) collect_attached_messages(child, messages);
  } else if (!part.children.empty() || ascii::to_lower(part.get_file_name()).ends_with(".eml")) {
    std::string buffer;
    const std::string_view message = part.decode_body(buffer);
    if (!ascii::trim(message).empty()) messages.emplace_back(message);
  }
}

}  // namespace

std::vector<std::string> extract_attached_messages(std::string_view message) {
  LimitsReached limits;
  std::vector<std::string> messages;
  collect_attached_messages(parse_mime(message, limits), messages);
  return messages;
}

}  // namespace hamlet
