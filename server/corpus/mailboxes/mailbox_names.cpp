#include "server/corpus/mailboxes/mailbox_names.hpp"

#include <unordered_set>
#include <utility>

#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include "classifier/text/format.hpp"
#include "server/corpus/labels/label_text.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

/// RFC 3501, 5.1.3.
std::string decode_imap_utf7(std::string_view name) {
  if (!name.contains('&') || !ascii::is_ascii(name)) return std::string(name);
  std::string utf8;
  icu::UnicodeString(name.data(), static_cast<std::int32_t>(name.size()), "IMAP-mailbox-name")
      .toUTF8String(utf8);
  // A plain name such as "Junk & ads" does not decode.
  return utf8.contains("\uFFFD") ? std::string(name) : utf8;
}

#include "server/corpus/mailboxes/mailbox_names.inc"

using NameSet = std::unordered_set<std::string_view>;

NameSet parse_name_set(std::string_view list) {
  NameSet names;
  while (!list.empty()) names.insert(ascii::take_until(list, '|'));
  return names;
}

const NameSet& get_junk_names() {
  static const NameSet names = parse_name_set(junk_names);
  return names;
}

const NameSet& get_trash_names() {
  static const NameSet names = parse_name_set(trash_names);
  return names;
}

/// Returns the words of `name`, case-folded, normalized and joined with single spaces.
std::string fold_name(std::string_view name) {
  std::string normalized = ascii::to_lower(name);
  if (!ascii::is_ascii(name)) {
    UErrorCode status = U_ZERO_ERROR;
    icu::Normalizer2::getNFKCCasefoldInstance(status)
        ->normalize(icu::UnicodeString::fromUTF8(std::exchange(normalized, {})), status)
        .toUTF8String(normalized);
  }
  return join_strings(split_words(normalized), " ");
}

/// Whether `mailbox` equals or contains one of `names`. A short name is ambiguous among other
/// words, so it must be a whole component of the dot-separated Maildir hierarchy.
bool matches_any_name(std::string_view mailbox, const NameSet& names) {
  constexpr std::size_t min_phrase_bytes = 7;
  constexpr std::size_t max_phrase_words = 4;
  while (!mailbox.empty()) {
    const std::string name = fold_name(ascii::take_until(mailbox, '.'));
    if (names.contains(name)) return true;
    const std::vector<std::string_view> words = split_words(name);
    for (std::size_t first = 0; first < words.size(); ++first) {
      for (std::size_t last = first; last < std::min(first + max_phrase_words, words.size());
           ++last) {
        const std::string_view phrase(words[first].begin(), words[last].end());
        if (phrase.size() >= min_phrase_bytes && names.contains(phrase)) return true;
      }
    }
  }
  return false;
}

/// In lower case, "bin" is a directory of programs.
bool is_english_trash(std::string_view word) {
  return word == "Bin" || ascii::equals(word, "trash");
}

}  // namespace

bool is_junk_name(std::string_view name) {
  return parse_label_word(name) == Label::spam || get_junk_names().contains(fold_name(name));
}

bool is_trash_name(std::string_view name) {
  return is_english_trash(name) || get_trash_names().contains(fold_name(name));
}

std::optional<Label> find_mailbox_label(std::string_view name) {
  const std::string normalized = decode_imap_utf7(name);
  if (const std::optional<Label> label = find_label_in_name(normalized)) return label;
  return matches_any_name(normalized, get_junk_names()) ? std::optional(Label::spam) : std::nullopt;
}

bool has_trash_component(std::string_view path) {
  while (!path.empty()) {
    const std::string normalized = decode_imap_utf7(ascii::take_until(path, '/'));
    if (std::ranges::any_of(split_words(normalized), is_english_trash) ||
        matches_any_name(normalized, get_trash_names())) {
      return true;
    }
  }
  return false;
}

}  // namespace hamlet::corpus
