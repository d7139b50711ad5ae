#include "classifier/mail/identity.hpp"

#include <algorithm>
#include <bit>
#include <iterator>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "classifier/mail/annotations.hpp"
#include "classifier/mail/encoded_words.hpp"
#include "classifier/mail/mime.hpp"
#include "classifier/mail/parameters.hpp"
#include "classifier/text/ascii.hpp"

namespace hamlet {
namespace {

constexpr std::size_t max_message_id_bytes = 255;

/// Decodes the subject `field` as the first release did. ParsedMessage::subject cannot be used,
/// because it differs for some charset labels and byte-order marks. That release's MIME tree is
/// parsed only if `field` needs a charset.
std::string decode_first_release_subject(std::string_view message, std::string_view field) {
  std::string charset;
  if (needs_charset(field)) {
    LimitsReached ignored;
    const Part mail = parse_mime(message, ignored, ParserVersion::first_release);
    charset = find_parameter(mail.get_first_leaf().get_field("content-type"), "charset",
                             ParserVersion::first_release);
  }
  std::string buffer;
  return std::string(
      strip_subject_tags(decode_field(field, charset, buffer, ParserVersion::first_release)));
}

}  // namespace

Digest compute_digest(std::string_view canonical_message, const Entity& mail) {
  // Relays refold fields, so whitespace is excluded.
  std::string fields;
  const auto add_value = [&](std::string_view value) {
    std::ranges::remove_copy_if(value, std::back_inserter(fields), ascii::is_space);
    fields += '\n';
  };
  for (const auto* name : {"from", "date", "message-id"}) add_value(mail.get_field(name));
  add_value(decode_first_release_subject(canonical_message, mail.get_field("subject")));
  for (const std::string_view line : mail.malformed_lines) add_value(line);

  const std::string_view body = ascii::trim(mail.body);
  const XXH128_hash_t hash =
      XXH3_128bits_withSeed(body.data(), body.size(), XXH3_64bits(fields.data(), fields.size()));
  XXH128_canonical_t big_endian;
  XXH128_canonicalFromHash(&big_endian, hash);
  return std::bit_cast<Digest>(big_endian);
}

std::string get_printable_message_id(const Entity& message) {
  std::string id(message.get_field("message-id").substr(0, max_message_id_bytes));
  std::erase_if(id, [](char c) { return c <= ' ' || c > '~'; });
  return id;
}

}  // namespace hamlet
