#include <algorithm>
#include <string>

#include "classifier/text/ascii.hpp"
#include "classifier/text/charset.hpp"
#include "server/service/filter.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace hamlet::fuzz {
namespace {

constexpr std::size_t npos = std::string_view::npos;

std::string filtered(std::string_view message) {
  std::string output;
  service::add_verdict(message, std::nullopt, [&](std::string_view piece) { output += piece; });
  return output;
}

std::string replaced(std::string_view text, char c, std::string_view with) {
  std::string result;
  for (const char& at : text) result += at == c ? with : std::string_view(&at, 1);
  return result;
}

/// RFC 5322, with the blanks before the colon that its section 4.5 allows.
bool starts_with_verdict_field(std::string_view text) {
  const std::size_t colon = text.find(':');
  std::string_view name = strip_bom(text.substr(0, colon));
  name = name.substr(0, name.find_last_not_of(" \t") + 1);
  return colon != npos && ascii::starts_with(name, "x-spam-") &&
         std::ranges::all_of(name, ascii::is_graphic);
}

/// A message as a mail server divides it.
struct Divided {
  int make_verdict_fields = 0;
  std::string rest;  ///< Every other byte.
};

Divided divide(std::string_view text) {
  Divided divided;
  for (bool in_verdict = false; !text.empty() && text[0] != '\n' && !text.starts_with("\r\n");) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    if (!ascii::is_blank(line[0])) {
      in_verdict = starts_with_verdict_field(line);
      divided.make_verdict_fields += in_verdict ? 1 : 0;
    }
    if (!in_verdict) divided.rest += line;
  }
  divided.rest += text;
  return divided;
}

bool is_subsequence(std::string_view part, std::string_view whole) {
  for (const char c : whole) {
    if (part.starts_with(c)) part.remove_prefix(1);
  }
  return part.empty();
}

/// Whether `after` is `before` with at most one line end put in.
bool is_all_of(std::string_view before, std::string_view after) {
  const auto same =
      static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  if (after.size() < before.size() || !after.ends_with(before.substr(same))) return false;
  const std::string_view added = after.substr(same, after.size() - before.size());
  return added.size() <= 2 && added.find_first_not_of("\r\n") == npos;
}

/// Where every reader agrees on the lines, the result is known exactly.
void check_plain_lines(std::string_view lf_mail) {
  for (const std::string_view line_end : {"\n", "\r\n"}) {
    const std::string mail = replaced(lf_mail, '\n', line_end);
    const Divided after = divide(filtered(mail));
    require(after.make_verdict_fields == 3, "the only verdict fields are Hamlet's");
    require(is_all_of(divide(mail).rest, after.rest) || is_all_of(mail, after.rest),
            "every other byte is kept");
  }
}

/// Odd line ends cost a message no more than plain ones do.
void check_odd_lines(const std::string& lf_mail) {
  for (const std::string_view line_end : {"\r", "\r\r\n"}) {
    require(is_subsequence(replaced(divide(lf_mail).rest, '\n', line_end),
                           filtered(replaced(lf_mail, '\n', line_end))),
            "mail in odd line ends loses only verdict fields");
  }
}

/// With line ends mixed, a byte may go only if some reader takes it for part of a verdict field.
void check_mixed_lines(std::string_view mail) {
  const std::size_t body = std::min(mail.find("\n\n"), mail.find("\n\r\n"));
  std::string must_stay;
  bool may_go = false;
  for (std::size_t at = 0; at < mail.size(); ++at) {
    const std::string_view before = mail.substr(0, at);
    const bool after_lf = at == 0 || before.ends_with('\n');
    const bool in_cr_body = before.ends_with("\r\r") && mail[at] != '\r' && mail[at] != '\n';
    if (in_cr_body || (after_lf && !ascii::is_blank(mail[at]))) may_go = false;
    if (at <= body && (after_lf || before.ends_with('\r')) && !in_cr_body) {
      may_go = may_go || starts_with_verdict_field(mail.substr(at));
    }
    if (!may_go) must_stay += mail[at];
  }
  require(is_subsequence(must_stay, filtered(mail)), "only verdict fields go");
}

}  // namespace

void try_input(std::string_view input) {
  const std::string lf_mail = replaced(input, '\r', "");
  check_plain_lines(lf_mail);
  check_odd_lines(lf_mail);
  check_mixed_lines(input);
}

}  // namespace hamlet::fuzz
