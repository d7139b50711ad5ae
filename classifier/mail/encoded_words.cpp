#include "classifier/mail/encoded_words.hpp"

#include <algorithm>
#include <optional>

#include "classifier/mail/transfer_encoding.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/text/charset.hpp"

namespace hamlet {
namespace {

struct EncodedWord {
  std::string_view charset;
  bool is_base64 = false;
  std::string_view text;
};

/// Consumes `=?charset?B?text?=` from `value`. An unterminated word extends to the end.
std::optional<EncodedWord> take_encoded_word(std::string_view& value) {
  std::string_view rest = value.substr(2);
  std::string_view charset = ascii::take_while(rest, [](char c) { return c > ' ' && c != '?'; });
  const bool is_base64 = ascii::starts_with(rest, "?b?");
  if (!is_base64 && !ascii::starts_with(rest, "?q?")) return std::nullopt;
  rest.remove_prefix(3);
  const std::string_view text = rest.substr(0, rest.find("?="));
  value = rest.substr(std::min(text.size() + 2, rest.size()));
  return EncodedWord{ascii::take_until(charset, '*'), is_base64, text};  // *language, RFC 2231.
}

/// Converts adjacent encoded words of one charset together, because senders split multibyte
/// characters across them.
class EncodedWordRun {
 public:
  EncodedWordRun(std::string& out, ParserVersion version) : out_(out), version_(version) {}

  bool is_open() const { return is_open_; }

  void add_word(const EncodedWord& word) {
    if (!ascii::equals(word.charset, charset_)) flush_words();
    const std::size_t word_start = bytes_.size();
    if (word.is_base64) {
      decode_base64(word.text, bytes_);
    } else {
      std::string spaced(word.text);
      std::ranges::replace(spaced, '_', ' ');
      decode_quoted_printable(spaced, bytes_);
    }
    // In ISO-2022, an escape to ASCII immediately followed by another escape is an error.
    if (word_start >= 3 && bytes_.compare(word_start - 3, 4, "\x1B(B\x1B") == 0) {
      bytes_.erase(word_start - 3, 3);
    }
    charset_ = ascii::to_lower(word.charset);
    is_open_ = true;
  }

  void flush_words() {
    std::string buffer;
    if (is_open_) out_ += to_utf8(bytes_, charset_, buffer, version_);
    bytes_.clear();
    is_open_ = false;
  }

 private:
  std::string& out_;
  ParserVersion version_;
  std::string charset_;
  std::string bytes_;
  bool is_open_ = false;
};

}  // namespace

bool needs_charset(std::string_view value) { return value.contains('\x1B') || !is_utf8(value); }

std::string_view decode_field(std::string_view value, std::string_view charset, std::string& buffer,
                              ParserVersion version) {
  if (needs_charset(value)) value = to_utf8(value, charset, buffer, version);
  if (!value.contains("=?")) return value;

  std::string decoded;
  EncodedWordRun run(decoded, version);
  while (!value.empty()) {
    std::string_view plain = value.substr(0, value.find("=?"));
    value.remove_prefix(plain.size());
    const auto word = value.empty() ? std::nullopt : take_encoded_word(value);
    if (!word && !value.empty()) {
      plain = {plain.data(), plain.size() + 2};
      value.remove_prefix(2);
    }
    if (!word || !run.is_open() || !ascii::trim(plain).empty()) {
      run.flush_words();
      decoded += plain;
    }
    if (word) run.add_word(*word);
  }
  run.flush_words();
  buffer = std::move(decoded);
  return buffer;
}

}  // namespace hamlet
