#include "server/corpus/records/record.hpp"

#include "classifier/limits.hpp"
#include "classifier/text/format.hpp"
#include "server/corpus/bytes/decode.hpp"
#include "server/corpus/limits.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

constexpr std::size_t max_name_bytes = 100;

Match match_name_lists(std::string_view name, WordList strong, WordList weak) {
  if (is_one_of(name, strong)) return Match::strong;
  return is_one_of(name, weak) ? Match::weak : Match::none;
}

}  // namespace

std::string normalize_column_name(std::string_view name) {
  std::string normalized;
  for (const char c : normalize_nfkc(name.substr(0, max_name_bytes))) {
    if (is_word_byte(c) || ascii::is_digit(c)) normalized += ascii::to_lower(c);
  }
  return normalized;
}

Match match_column_name(std::string_view name, Role role, const Options& options) {
  const std::string key = normalize_column_name(name);
  if (const std::string_view column_name = get_configured_column(role, options);
      !column_name.empty()) {
    return key == normalize_column_name(column_name) ? Match::configured : Match::none;
  }
  switch (role) {
    // "v1" and "v2" are the column names in the most common version of the SMS Spam Collection.
    case Role::label:
      return match_name_lists(
          key, {"label", "spam", "isspam", "ham", "isham", "spamham", "hamspam"},
          {"labels", "class", "category", "type", "target", "classification", "junk", "isjunk",
           "notspam", "labelnum", "labeltext", "spamlabel", "v1", "ラベル"});
    case Role::text:
      return match_name_lists(
          key,
          {"text", "body", "message", "content", "messagetext", "messagebody", "emailtext",
           "emailbody", "bodytext", "textbody", "smstext", "v2", "本文"},
          {"email", "mail", "sms", "msg"});
    case Role::subject:
      return match_name_lists(key, {"subject", "subjectline", "emailsubject", "件名"}, {});
    case Role::from:
      return match_name_lists(key, {"from"}, {"sender"});
    case Role::html:
      return match_name_lists(key, {"html"}, {"htmlbody", "bodyhtml"});
  }
  return Match::none;
}

std::string_view get_configured_column(Role role, const Options& options) {
  if (role == Role::label) return options.label_column;
  if (role == Role::text) return options.text_column;
  return role == Role::subject ? options.subject_column : std::string_view();
}

std::string_view get_option_name(Role role) {
  if (role == Role::label) return "label_column";
  return role == Role::subject ? "subject_column" : "text_column";
}

bool is_blank(const MessageFields& fields) {
  return std::ranges::all_of(WordList{fields.from, fields.subject, fields.text, fields.html},
                             [](std::string_view field) { return ascii::trim(field).empty(); });
}

std::string describe_size_limit() {
  return format_text("over the limit of {} MiB for one message", max_message_bytes / mebibyte);
}

}  // namespace hamlet::corpus
