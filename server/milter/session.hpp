#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/milter/packet.hpp"
#include "server/milter/transaction.hpp"

namespace hamlet::milter {

/// The protocol state of one MTA connection, which may carry many messages. It does no network I/O
/// and no classification. Not thread-safe.
class Session {
 public:
  enum class NextAction : std::uint8_t {
    read,
    classify,  ///< The transaction is complete. Call accept() or reject().
    close,
  };

  explicit Session(net::BufferQuotas& quotas);

  /// Returns the caller's next action. Throws protocol_error.
  NextAction process_packet(const Packet& packet);

  Transaction& get_transaction() { return *transaction_; }
  void accept(const std::vector<service::VerdictField>& fields);
  void reject();

  /// Returns and clears the pending reply packets.
  std::string take_replies();

  /// Returns true while the MTA is sending a message, false while it waits for its SMTP client.
  bool is_within_message() const { return is_within_message_; }

 private:
  void negotiate(std::string_view data);
  void read_macros(std::string_view data);
  void read_client(std::string_view data);
  void read_sender(std::string_view data);
  void start_transaction();

  /// Queues a continue reply, unless `no_reply_flag` was negotiated.
  void queue_continue(std::uint32_t no_reply_flag = 0);

  net::BufferQuotas& quotas_;
  std::optional<std::uint32_t> flags_;  ///< nullopt before negotiation.
  std::string server_name_;
  std::string client_;
  std::string helo_name_;
  bool is_authenticated_ = false;
  bool is_within_message_ = false;
  std::optional<Transaction> transaction_;  ///< Always has a value.
  std::string replies_;
};

}  // namespace hamlet::milter
