#include "classifier/tokens/header_tokens.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "classifier/mail/annotations.hpp"
#include "classifier/mail/encoded_words.hpp"
#include "classifier/mail/hosts.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/tokens/links.hpp"
#include "classifier/tokens/shape.hpp"
#include "classifier/tokens/words.hpp"

namespace hamlet {
namespace {

constexpr std::size_t max_field_name_bytes = 64;
constexpr std::size_t max_field_word_bytes = 64;
constexpr int max_field_words = 24;
constexpr int max_non_serial_digits = 4;

/// Returns the word of `value` that contains its address, delimited as in add_field_words().
std::string_view find_address_word(std::string_view value) {
  if (const std::size_t bracket = value.rfind('<'); bracket != std::string_view::npos) {
    value.remove_prefix(bracket);
  }
  while (!value.empty()) {
    const std::string_view word = ascii::take_before(value, ascii::is_space);
    if (word.starts_with('<') || word.contains('@')) {
      return word.size() > 2 ? word : "";
    }
    ascii::take_while(value, ascii::is_space);
  }
  return {};
}

enum class NgramMode : std::uint8_t { unigrams, bigrams };

/// Adds each whitespace-delimited word of `value` verbatim, since formatting identifies the sending
/// software.
void add_field_words(std::string_view value, const Scope& scope, NgramMode mode, TokenSet& tokens) {
  const Term serial = tokens.make_term("(serial)");
  Term previous = tokens.make_term("(start)");
  for (int count = 0; count < max_field_words && !value.empty(); ++count) {
    unsigned char_flags = 0;
    const std::string_view word = ascii::take_before(value, [&](char c) {
      char_flags |= ascii::get_char_flags(c);
      return ascii::is_space(c);
    });
    ascii::take_while(value, ascii::is_space);
    const bool has_dot = (char_flags & ascii::punctuation) != 0 && word.contains('.');
    const std::string_view host = has_dot ? find_trailing_host(word) : std::string_view{};
    if (!host.empty()) tokens.add_term(scope, shorten_host(host));

    const bool is_long = word.size() > max_field_word_bytes;
    const bool is_serial =
        is_long || (host.empty() && (char_flags & ascii::digit) != 0 &&
                    std::ranges::count_if(word, ascii::is_digit) > max_non_serial_digits);
    const Term term = is_serial ? serial : tokens.make_term(word);
    if (mode == NgramMode::bigrams) {
      tokens.add_bigram(scope, previous, term);
    } else {
      tokens.add_term(scope, term);
    }
    if (is_long && !has_dot) break;  // Probably a multi-line signature.
    previous = term;
  }
}

/// For "<18f3.a2@example.org>", adds the lengths of its alphanumeric runs, "0<4.2", and its host.
void add_message_id(std::string_view value, const Scope& scope, TokenSet& tokens) {
  std::string pattern;
  for (std::string_view rest = value.substr(0, std::min(value.find('@'), max_field_word_bytes));
       !rest.empty();) {
    pattern += std::to_string(ascii::take_while(rest, ascii::is_alnum).size());
    pattern += ascii::take_before(rest, ascii::is_alnum);
  }
  tokens.add_term(scope, pattern);
  add_host(find_trailing_host(value), scope, tokens);
}

void add_date(std::string_view value, const Scope& scope, TokenSet& tokens) {
  tokens.add_term(scope, WordShape(value).get_text());
  if (const std::size_t zone = value.find_last_of("+-");
      zone != std::string_view::npos && zone > 0 && value[zone - 1] == ' ') {
    tokens.add_term(scope, value.substr(zone, 5));
  }
}

void add_decoded_field(std::string_view name, std::string_view value, const Scope& scope,
                       TokenSet& tokens) {
  if (const std::size_t address = value.rfind('<');
      name == "from" && address != std::string_view::npos) {
    add_words(value.substr(0, address), tokens.make_scope(Section::header, "from name"), tokens);
    value.remove_prefix(address);
  }
  if (name == "from" || name == "reply-to" || name == "return-path") {
    add_host(find_trailing_host(value), scope, tokens);
  }
  add_field_words(value, scope, NgramMode::unigrams, tokens);
}

void add_field_tokens(std::string_view name, std::string_view value, std::string_view charset,
                      TokenSet& tokens) {
  const Scope scope = tokens.make_scope(Section::header, name);
  if (name.ends_with("date") || name.ends_with("time") || name == "expires") {
    add_date(value, scope, tokens);
  } else if (name.ends_with("message-id")) {
    add_message_id(value, scope, tokens);
  } else if (name == "references" || name == "in-reply-to") {
    add_host(find_trailing_host(ascii::take_until(value, '>')), scope, tokens);
  } else if (name.ends_with("received")) {
    add_field_words(value.substr(0, value.rfind(';')), scope, NgramMode::bigrams, tokens);
  } else {
    std::string buffer;
    add_decoded_field(name, decode_field(value, charset, buffer), scope, tokens);
  }
}

}  // namespace

SenderKind add_sender_token(const Entity& message, TokenSet& tokens) {
  for (const std::string_view name : {"list-id", "mailing-list", "list-post", "from"}) {
    const std::string_view word = find_address_word(message.get_field(name));
    if (word.empty()) continue;
    tokens.add_term(tokens.make_scope(Section::header, name), word);
    return name == "from" ? SenderKind::address : SenderKind::list;
  }
  return SenderKind::none;
}

void add_header_tokens(const ParsedMessage& message, TokenSet& tokens) {
  const Scope fields = tokens.make_scope(Section::header, "has field");
  std::string name;
  bool is_first_from = true;
  for (const auto& [original_name, value] : message.root.header) {
    name = original_name.substr(0, max_field_name_bytes);
    ascii::convert_to_lower(name);
    if (is_annotation(name, value) || name == "subject") continue;
    tokens.add_term(fields, original_name.substr(0, max_field_name_bytes));
    if (name == "from" && std::exchange(is_first_from, false)) {
      add_decoded_field(name, message.from, tokens.make_scope(Section::header, name), tokens);
    } else {
      add_field_tokens(name, value, message.charset, tokens);
    }
  }
}

void read_recipients(const Entity& message, std::uint64_t seed, TokenSet& tokens,
                     Features& features) {
  for (const std::string_view name : {"to", "cc"}) {
    const std::vector<std::string_view> hosts = list_address_hosts(message.get_field(name));
    if (name == "to" && !hosts.empty()) features.domain = hash_domain(hosts.front(), seed);
    for (const std::string_view address_host : hosts) {
      const std::string_view host = find_trailing_host(address_host);
      if (host.empty()) continue;
      const auto index =
          tokens.find_index(tokens.make_scope(Section::header, name), shorten_host(host));
      if (!index) continue;
      if (features.recipient_indexes.empty()) features.recipient_host = shorten_host(host);
      features.recipient_indexes.push_back(*index);
    }
  }
}

}  // namespace hamlet
