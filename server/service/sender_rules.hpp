#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/service/model_name.hpp"
#include "storage/store.hpp"

/// The allowlist and the blocklist.
namespace hamlet::service {

/// If `model` is nullopt, returns the rules of all models.
std::vector<SenderRule> list_rules(Store& store, const std::optional<std::string>& model);

/// Sets the rule for `sender`, an address or an @domain, or deletes it if `verdict` is nullopt.
SenderRule set_rule(Store& store, std::string_view sender, std::optional<Label> verdict,
                    const ModelName& model);

}  // namespace hamlet::service
