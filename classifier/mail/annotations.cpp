#include "classifier/mail/annotations.hpp"

#include <algorithm>
#include <array>

#include "classifier/mail/hosts.hpp"
#include "classifier/text/ascii.hpp"

namespace hamlet {
namespace {

constexpr auto annotation_names = std::to_array<std::string_view>(
    {"status", "content-length", "lines", "delivered-to", "ui-inboundreport", "ui-outboundreport"});

/// Prefixes of field names, after "X-".
constexpr auto annotation_prefixes = std::to_array<std::string_view>(
    {// Mail stores and clients.
     "status", "keywords", "label", "uid", "imap", "mozilla-", "account-key", "gmail-", "gm-thrid",
     "gm-labels", "gm-msgid", "evolution", "kmail-", "sylpheed", "claws-", "folder", "tuid",
     "offlineimap", "getmail-", "sieve", "apple-mail-remote", "apple-uuid", "universally-unique",
     "unsent", "apple-action", "apple-movetofolder", "delivered-to", "original-to",
     // Filters.
     "hamlet", "bogosity", "bayes", "crm114", "razor", "pyzor", "dcc", "amavis", "quarantine",
     "assp", "barracuda", "asg-", "proofpoint", "ironport", "ipas", "mimecast", "forefront",
     "ms-exchange-organization-", "ms-exchange-atp", "microsoft-", "sophos", "sea-", "pmx", "tm-as",
     "tmase", "cmae", "cnfs", "vade", "vr-", "klms", "kse-", "eset", "canit", "clam",
     "text-classification", "popfile", "policyd", "greylist", "ui-filterresults", "ui-out-filter",
     "yahoofilteredbulk", "icl-", "clx-", "ymailisg", "rbl", "dnsbl", "hashcash-check", "ham-",
     "me-vs", "purgate", "aol-global-disposition"});

/// Substrings of field names that start with "X-": X-DSPAM-Result, X-Example-MailScanner.
constexpr auto annotation_words =
    std::to_array<std::string_view>({"spam", "virus", "scan", "junk", "phish"});

/// The words that a subject tag may contain, besides punctuation and a score.
constexpr auto tag_words = std::to_array<std::string_view>(
    {"spam",     "junk",     "bulk",   "phishing",  "phish",   "unsure",    "possible", "possibly",
     "probable", "probably", "likely", "suspected", "suspect", "potential", "maybe",    "score",
     "high",     "low",      "medium", "mail",      "email",   "meiwaku"});
constexpr auto verdict_words = std::to_array<std::string_view>(
    {"spam", "junk", "bulk", "phishing", "phish", "unsure", "meiwaku", "迷惑メール", "スパム",
     "垃圾邮件", "спам", "СПАМ"});

constexpr std::size_t max_tag_bytes = 40;

bool is_verdict_tag(std::string_view tag) {
  bool has_verdict = false;
  while (!tag.empty()) {
    const std::string_view word = ascii::take_while(tag, ascii::is_word_byte);
    if (ascii::is_one_of(word, verdict_words)) {
      has_verdict = true;
    } else if (!word.empty() && !ascii::is_one_of(word, tag_words)) {
      return false;
    }
    ascii::take_before(tag, ascii::is_word_byte);
  }
  return has_verdict;
}

/// Returns the length of the bracketed or starred tag at the start of `subject`, or 0.
std::size_t get_leading_tag_length(std::string_view subject) {
  constexpr std::string_view openers = "[{(<*+-";
  constexpr std::string_view closers = "]})>*+-";
  if (subject.starts_with("SPAM:")) return 5;
  const std::size_t delimiter_index =
      subject.empty() ? std::string_view::npos : openers.find(subject.front());
  if (delimiter_index == std::string_view::npos) return 0;
  const std::size_t content_start = subject.find_first_not_of(openers[delimiter_index]);
  const std::size_t content_end = subject.find(closers[delimiter_index], content_start);
  if (content_end > max_tag_bytes) return 0;
  const std::size_t tag_end = subject.find_first_not_of(closers[delimiter_index], content_end);
  return std::min({tag_end, content_end + content_start, subject.size()});
}

}  // namespace

bool is_annotation(std::string_view lower_case_field_name, std::string_view value) {
  std::string_view name = lower_case_field_name;
  if (name == "precedence") return ascii::equals(value, "junk");
  if (name == "received") return ascii::starts_with(find_received_clause(value, "with"), "lmtp");
  if (!name.starts_with("x-")) {
    return name.starts_with("spam") || ascii::is_one_of(name, annotation_names);
  }
  name.remove_prefix(2);
  return std::ranges::any_of(annotation_prefixes,
                             [&](auto prefix) { return name.starts_with(prefix); }) ||
         std::ranges::any_of(annotation_words, [&](auto word) { return name.contains(word); });
}

std::string_view strip_subject_tags(std::string_view subject) {
  for (;;) {
    subject = ascii::trim(subject);
    const std::size_t length = get_leading_tag_length(subject);
    if (!is_verdict_tag(subject.substr(0, length))) return subject;
    subject.remove_prefix(length);
  }
}

}  // namespace hamlet
