#include "server/corpus/labels/label_text.hpp"

#include "server/common/number.hpp"
#include "server/corpus/bytes/decode.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

constexpr std::size_t max_label_bytes = 64;

/// Strips white space and a final full stop, and converts full-width characters to ASCII.
std::string normalize_label(std::string_view value) {
  value = ascii::trim(value);
  if (value.size() > max_label_bytes) return {};
  std::string normalized(ascii::trim(normalize_nfkc(value)));
  if (normalized.ends_with('.')) normalized.pop_back();
  return normalized;
}

}  // namespace

std::optional<Label> parse_label_word(std::string_view value) {
  const std::string word = normalize_label(value);
  if (is_one_of(word, {"spam", "junk"})) return Label::spam;
  if (is_one_of(word, {"ham", "not spam", "not_spam", "not-spam", "notspam", "non-spam", "nonspam",
                       "non_spam", "nospam", "legit", "legitimate"})) {
    return Label::ham;
  }
  return std::nullopt;
}

std::optional<bool> parse_boolean(std::string_view value) {
  std::string word = normalize_label(value);
  if (is_one_of(word, {"true", "yes"})) return true;
  if (is_one_of(word, {"false", "no"})) return false;
  std::ranges::replace(word, ',', '.');
  const double number = parse_number<double>(word).value_or(-1);
  return number == 0 || number == 1 ? std::optional(number == 1) : std::nullopt;
}

std::optional<Label> parse_label_cell(std::string_view value, std::string_view column) {
  const std::optional<bool> boolean = parse_boolean(value);
  if (!boolean) return parse_label_word(value);
  const bool true_is_ham =
      find_label_in_name(column) == Label::ham || ascii::equals(column, "isham");
  return *boolean == true_is_ham ? Label::ham : Label::spam;
}

std::optional<Label> find_label_in_name(std::string_view name) {
  PerLabel<bool> is_named;
  bool is_negated = false;
  for (const std::string_view word : split_words(name)) {
    if (const std::optional<Label> label = parse_label_word(word)) {
      is_named[is_negated == (label == Label::spam) ? Label::ham : Label::spam] = true;
    }
    is_negated = is_one_of(word, {"no", "non", "not"});
  }
  if (is_named.ham == is_named.spam) return std::nullopt;
  return is_named.spam ? Label::spam : Label::ham;
}

}  // namespace hamlet::corpus
