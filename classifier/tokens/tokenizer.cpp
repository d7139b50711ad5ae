#include "classifier/tokens/tokenizer.hpp"

#include <ctime>
#include <ranges>

#include <boost/unordered/unordered_flat_map.hpp>

#include "classifier/mail/annotations.hpp"
#include "classifier/mail/content.hpp"
#include "classifier/mail/identity.hpp"
#include "classifier/mail/message.hpp"
#include "classifier/mail/parameters.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/tokens/header_tokens.hpp"
#include "classifier/tokens/links.hpp"
#include "classifier/tokens/words.hpp"

namespace hamlet {
namespace {

/// The token quota of each source, so that none can displace another.
constexpr std::size_t max_subject_tokens = 100;
constexpr std::size_t max_header_tokens = 800;
constexpr std::size_t max_part_tokens = 100;
constexpr std::size_t max_link_tokens = 300;
constexpr std::size_t max_text_tokens = 1500;  ///< About 1,000 words.

static_assert(2 * max_subject_tokens + max_header_tokens + max_part_tokens + max_link_tokens +
                  max_text_tokens <=
              TokenSet::capacity);

constexpr std::size_t max_part_attribute_bytes = 64;
constexpr std::size_t max_from_bytes = 1000;

class BodyTokenizer : public ContentVisitor {
 public:
  explicit BodyTokenizer(TokenSet& tokens) : tokens_(tokens) {}

  void on_part(const Part& part) override {
    const Scope scope = tokens_.make_scope(Section::header, "part of type");
    const auto make_attribute_term = [&](std::string_view text) {
      return tokens_.make_term(text.substr(0, max_part_attribute_bytes));
    };
    if (part.get_field("content-type").empty()) return;
    const std::string file_name = part.get_file_name();
    add_within_quota(part_quota_, [&] {
      const Term type = make_attribute_term(part.type);
      tokens_.add_term(scope, type);
      for (const std::string& attribute :
           {part.get_charset(), part.get_encoding(), get_extension(file_name)}) {
        if (!attribute.empty()) tokens_.add_bigram(scope, type, make_attribute_term(attribute));
      }
      add_words(file_name, tokens_.make_scope(Section::body, "file name"), tokens_);
    });
  }

  void on_text(std::string_view text) override {
    add_within_quota(text_quota_,
                     [&] { add_words(text, tokens_.make_scope(Section::body, ""), tokens_); });
  }

  void on_html(const html::RenderedText& rendered) override {
    on_text(rendered.text);
    add_within_quota(link_quota_, [&] {
      for (const std::string_view url : rendered.links) add_link(url, tokens_);
      for (const std::string_view url : rendered.images) add_link(url, tokens_);
    });
  }

  bool needs_text() const override { return text_quota_ > 0; }

 private:
  static std::string get_extension(std::string_view file_name) {
    const std::size_t dot = file_name.rfind('.');
    return dot == std::string_view::npos ? "" : ascii::to_lower(file_name.substr(dot));
  }

  template <typename Function>
  void add_within_quota(std::size_t& quota, Function add_tokens) {
    const std::size_t previous_size = tokens_.size();
    tokens_.set_quota(quota);
    add_tokens();
    quota -= tokens_.size() - previous_size;
  }

  TokenSet& tokens_;
  std::size_t part_quota_ = max_part_tokens;
  std::size_t link_quota_ = max_link_tokens;
  std::size_t text_quota_ = max_text_tokens;
};

/// Appends those of `tokens` that `features` lacks, and sets `features.alternatives` to the indexes
/// of its previous tokens and of `tokens`. `names` is empty or parallel to `tokens`.
void merge_alternative(Features& features, const std::vector<Token>& tokens,
                       const std::vector<std::string>& names) {
  boost::unordered_flat_map<Token, std::size_t> indexes;
  features.alternatives.resize(2);
  for (const Token token : features.tokens) {
    features.alternatives[0].push_back(indexes.emplace(token, indexes.size()).first->second);
  }
  for (const auto [i, token] : std::views::enumerate(tokens)) {
    const auto [entry, is_new] = indexes.emplace(token, indexes.size());
    features.alternatives[1].push_back(entry->second);
    if (is_new) features.tokens.push_back(token);
    if (is_new && !names.empty()) features.names.push_back(names[i]);
  }
}

/// Tokenizes `subject` twice: as a header field, and as the start of the body text.
void add_subject_tokens(std::string_view subject, TokenSet& tokens) {
  for (const Scope& scope :
       {tokens.make_scope(Section::header, "subject"), tokens.make_scope(Section::body, "")}) {
    tokens.set_quota(max_subject_tokens);
    add_words(subject, scope, tokens);
  }
}

/// Returns whether another `preference` may yield different tokens.
bool add_body_tokens(const Part& root, AlternativePreference preference, TokenSet& tokens,
                     LimitsReached& limits) {
  BodyTokenizer tokenizer(tokens);
  return visit_content(root, preference, tokenizer, limits);
}

/// Parses the day of a date such as "Mon, 2 Mar 2026 09:10:00 +0000".
std::optional<std::int64_t> parse_day(std::string_view date) {
  ascii::take_before(date, ascii::is_digit);
  std::tm day{};
  const std::string text(date.substr(0, 24));
  if (strptime(text.c_str(), "%d %b %Y", &day) == nullptr || day.tm_year < 80) return std::nullopt;
  return timegm(&day);
}

Features extract_features(const ParsedMessage& message, LimitsReached limits, std::uint64_t seed,
                          TokenNaming naming) {
  Features features{.id = message.id,
                    .message_id = get_printable_message_id(message.root),
                    .date = parse_day(message.root.get_field("date")),
                    .limits = limits};
  if (naming == TokenNaming::on) features.from = message.from.substr(0, max_from_bytes);

  std::vector<std::string> names;
  TokenSet tokens(seed, naming == TokenNaming::on ? &names : nullptr);
  tokens.set_quota(max_header_tokens);
  features.sender = add_sender_token(message.root, tokens);
  add_header_tokens(message, tokens);
  read_recipients(message.root, seed, tokens, features);
  add_subject_tokens(strip_subject_tags(message.subject), tokens);
  const std::size_t shared_token_count = tokens.size();

  const bool has_alternative =
      add_body_tokens(message.root, AlternativePreference::first_html, tokens, features.limits);
  features.tokens = tokens.get_tokens();
  features.names = names;
  if (has_alternative) {
    tokens.truncate(shared_token_count);
    LimitsReached ignored;
    add_body_tokens(message.root, AlternativePreference::last, tokens, ignored);
    merge_alternative(features, tokens.get_tokens(), names);
  }
  return features;
}

}  // namespace

Features tokenize_message(std::string_view message, std::uint64_t seed, TokenNaming naming) {
  std::string buffer;
  LimitsReached limits;
  const ParsedMessage parsed = parse_message(message, buffer, limits);
  Features features = extract_features(parsed, limits, seed, naming);
  features.summary = summarize_message(parsed);
  return features;
}

Features tokenize_sample(std::string_view message, std::uint64_t seed) {
  std::string buffer;
  LimitsReached limits;
  const ParsedMessage parsed = parse_message(message, buffer, limits);
  for (const Part& part : parsed.root.children) {
    if (find_parameter(part.get_field("content-type"), "x-spam-type") != "original") continue;
    std::string original;
    Features features = tokenize_message(part.decode_body(original), seed);
    features.report_id = parsed.id;
    return features;
  }
  return extract_features(parsed, limits, seed, TokenNaming::off);
}

}  // namespace hamlet
