#include "server/service/sender_rules.hpp"

#include <algorithm>
#include <vector>

#include "classifier/text/ascii.hpp"
#include "classifier/text/charset.hpp"
#include "classifier/text/format.hpp"
#include "storage/error.hpp"

namespace hamlet::service {
namespace {

std::string parse_sender(std::string_view text) {
  const std::size_t at = text.find('@');
  const std::string_view domain = at == std::string_view::npos ? "" : text.substr(at + 1);
  const auto is_plain = [](char c) {
    return static_cast<unsigned char>(c) >= 0x80 ||
           (ascii::is_graphic(c) && !std::string_view("<>(),;:\\\"*").contains(c));
  };
  if (domain.empty() || domain.starts_with('.') || domain.ends_with('.') || domain.contains('@') ||
      text.size() > max_address_bytes || !is_utf8(text) || !std::ranges::all_of(text, is_plain)) {
    throw Error(ErrorCode::invalid_argument,
                "A sender is an address such as ann@example.org, or a domain such as "
                "@example.org, with no name, brackets or wildcards.");
  }
  return ascii::to_lower(text);
}

}  // namespace

std::vector<SenderRule> list_rules(Store& store, const std::optional<std::string>& model) {
  std::vector<SenderRule> rules = store.senders.list_rules();
  std::erase_if(rules, [&](const SenderRule& rule) { return model && model != rule.model; });
  return rules;
}

SenderRule set_rule(Store& store, std::string_view sender, std::optional<Label> verdict,
                    const ModelName& model) {
  SenderRule rule{model.str(), parse_sender(sender), verdict};
  if (store.senders.set_rules({&rule, 1}) == 0 && !verdict) {
    throw Error(ErrorCode::not_found,
                format_text("There is no such rule for {}. A personal rule needs its `model`.",
                            model.is_shared() ? "the site" : model.str()));
  }
  return rule;
}

}  // namespace hamlet::service
