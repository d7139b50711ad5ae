#include "classifier/tokens/links.hpp"

#include <algorithm>
#include <array>

#include "classifier/text/ascii.hpp"
#include "classifier/text/redirects.hpp"
#include "classifier/text/url.hpp"

namespace hamlet {
namespace {

constexpr std::size_t max_host_bytes = 253;
constexpr std::size_t max_path_word_bytes = 15;
constexpr int max_host_labels = 4;
constexpr int max_redirect_depth = 4;  ///< Levels of nesting.

/// Beyond this, a tracking link contains only recipient identifiers.
constexpr std::size_t max_path_bytes = 80;
/// Web servers reject longer requests, so no redirector would see a later target.
constexpr std::size_t max_query_bytes = 16 * 1024;

/// The first `max_bytes` of a text in lower case, without allocation.
template <std::size_t max_bytes>
class LowerCasePrefix {
 public:
  explicit LowerCasePrefix(std::string_view text) : size_(std::min(text.size(), max_bytes)) {
    for (std::size_t i = 0; i < size_; ++i) bytes_[i] = ascii::to_lower(text[i]);
  }
  std::string_view get_text() const { return {bytes_.data(), size_}; }

 private:
  std::array<char, max_bytes> bytes_;
  std::size_t size_;
};

void add_path(std::string_view path, TokenSet& tokens) {
  const Scope scope = tokens.make_scope(Section::body, "link path");
  const LowerCasePrefix<max_path_bytes> lowered(path);
  for (std::string_view rest = lowered.get_text(); !rest.empty();) {
    ascii::take_before(rest, ascii::is_alnum);
    const std::string_view word = ascii::take_while(rest, ascii::is_alnum);
    if (word.size() > max_path_word_bytes) break;
    if (!word.empty()) tokens.add_term(scope, word);
  }
}

void add_link_at_depth(std::string_view address, int depth, TokenSet& tokens) {
  if (tokens.is_full()) return;
  const Scope scope = tokens.make_scope(Section::body, "link to");
  std::string buffer;
  const Url url = parse_url(address, buffer);
  if (!url.scheme.empty()) tokens.add_term(scope, url.scheme);
  if (url.has_user) tokens.add_term(scope, "@");  // http://your-bank.example@elsewhere.example
  add_host(url.host, scope, tokens);
  add_path(url.rest, tokens);
  if (depth == max_redirect_depth) return;
  for (const std::string& target : find_redirect_targets(url.rest.substr(0, max_query_bytes))) {
    add_link_at_depth(target, depth + 1, tokens);
  }
}

}  // namespace

void add_host(std::string_view raw_host, const Scope& scope, TokenSet& tokens) {
  if (raw_host.empty()) return;
  const LowerCasePrefix<max_host_bytes> lowered(raw_host);
  const std::string_view host = lowered.get_text();
  const bool is_ip = ascii::is_digit(host.back());
  std::size_t dot = is_ip ? host.find('.') : host.rfind('.');
  for (int label_count = 1;
       label_count < max_host_labels && dot != std::string_view::npos && dot > 0; ++label_count) {
    tokens.add_term(scope, is_ip ? host.substr(0, dot + 1) : host.substr(dot + 1));
    dot = is_ip ? host.find('.', dot + 1) : host.rfind('.', dot - 1);
  }
  tokens.add_term(scope, host);
}

void add_link(std::string_view address, TokenSet& tokens) { add_link_at_depth(address, 0, tokens); }

}  // namespace hamlet
