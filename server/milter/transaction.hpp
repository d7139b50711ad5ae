#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/net/buffer.hpp"
#include "server/service/model_name.hpp"
#include "server/service/verdict_fields.hpp"

namespace hamlet::milter {

/// Enough for over 10,000 forged fields. Postfix rescans the header for each removal.
inline constexpr std::size_t max_removal_bytes = 256 * 1024;

/// One message, reassembled from milter packets, and its header edits. Not thread-safe.
class Transaction {
 public:
  explicit Transaction(net::BufferQuotas& quotas);

  void add_recipient(std::string_view address);
  void add_field(std::string_view name, std::string_view value);
  void append(std::string_view bytes);

  /// Returns the personal model if there is exactly one recipient, and otherwise the shared model.
  service::ModelName get_recipient_model() const;

  std::size_t size() const { return mail_.size(); }

  /// Call at end of message. Returns nullopt if the message exceeds max_message_bytes. Rethrows the
  /// exception of a failed append().
  std::optional<std::string_view> get_mail();

  /// Returns the packets that remove the message's existing verdict fields and prepend
  /// `new_fields`.
  std::string encode_edits(const std::vector<service::VerdictField>& new_fields) const;

 private:
  net::Buffer mail_;
  std::exception_ptr failure_;
  std::size_t recipient_count_ = 0;
  std::string last_recipient_;
  std::map<std::string, std::uint32_t> forged_field_counts_;
  std::vector<std::string> removals_;
  std::size_t removal_bytes_ = 0;
};

}  // namespace hamlet::milter
