#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hamlet::http {

/// The decoded query parameters of a request. A getter returns nullopt for an absent parameter, and
/// throws invalid_argument for a malformed value. Immutable.
class Query {
 public:
  Query() = default;

  /// `encoded` is the part of the target after the question mark. Throws as decode_url_component().
  explicit Query(std::string_view encoded);

  /// Throws unknown_parameter for a name that is not in `known`, and invalid_argument for a
  /// duplicate.
  void validate_names(const std::vector<std::string_view>& known) const;

  std::optional<std::string_view> get_text(std::string_view name) const;
  std::optional<double> get_number(std::string_view name) const;
  std::optional<std::size_t> get_count(std::string_view name) const;

  /// `name`, `name=true` and `name=1` are all true.
  bool get_flag(std::string_view name) const;

 private:
  struct Parameter {
    std::string name;
    std::string value;
  };

  std::vector<Parameter> parameters_;
};

/// Percent-decodes `encoded`. Throws invalid_argument for a malformed escape sequence.
std::string decode_url_component(std::string_view encoded, bool plus_is_space = false);

}  // namespace hamlet::http
