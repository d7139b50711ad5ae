#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/store.hpp"

namespace hamlet::service {

/// A fault in a model's training data.
struct Warning {
  std::string kind;
  std::string detail;  ///< Says what to upload next.
};

inline constexpr auto warning_kinds = std::to_array<std::string_view>(
    {"too_little_ham", "too_little_spam", "different_places", "labels_in_doubt"});

/// Returns none if there is no such model.
std::vector<Warning> list_warnings(Store& store, std::string_view model);

/// If the traffic of `model` has drifted, returns its main domain, until the model has ham for it.
std::optional<std::string> find_drifted_domain(Store& store, std::string_view model);

}  // namespace hamlet::service
