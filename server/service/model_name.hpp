#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "storage/options.hpp"

namespace hamlet::service {

/// The longest address that SMTP carries (RFC 5321, 4.5.3.1.3).
inline constexpr std::size_t max_model_name_bytes = 254;

/// The shared model's name or a user's, usually an address: case-folded UTF-8 with no white space
/// or control character, so it is safe in a header field or a log line.
class ModelName {
 public:
  ModelName() = default;

  /// Throws Error.
  explicit ModelName(std::string_view as_typed);

  const std::string& str() const { return name_; }
  bool is_shared() const { return name_ == shared_model; }

 private:
  std::string name_{shared_model};
};

}  // namespace hamlet::service
