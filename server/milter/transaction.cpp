#include "server/milter/transaction.hpp"

#include <ranges>

#include "classifier/limits.hpp"
#include "classifier/text/ascii.hpp"
#include "server/milter/packet.hpp"
#include "storage/error.hpp"

namespace hamlet::milter {
namespace {

constexpr char change_field = 'm';
constexpr char insert_field = 'i';

std::string encode_field_packet(char command, std::uint32_t index, std::string_view name,
                                std::string_view value) {
  return encode_packet(command, encode_number(index) + encode_string(name) + encode_string(value));
}

}  // namespace

Transaction::Transaction(net::BufferQuotas& quotas)
    : mail_(quotas, {.max_memory_bytes = max_message_bytes, .max_total_bytes = max_message_bytes}) {
}

void Transaction::add_recipient(std::string_view address) {
  if (address.starts_with('<') && address.ends_with('>')) {
    address = address.substr(1, address.size() - 2);
  }
  last_recipient_ = address;
  ++recipient_count_;
}

void Transaction::add_field(std::string_view name, std::string_view value) {
  for (const std::string_view chunk : {name, {": "}, value, {"\r\n"}}) append(chunk);
  if (!service::is_verdict_name(name) || removal_bytes_ > max_removal_bytes) return;
  // Fields of the same name are indexed from 1. An empty value removes the field.
  const std::uint32_t index = ++forged_field_counts_[ascii::to_lower(name)];
  removal_bytes_ +=
      removals_.emplace_back(encode_field_packet(change_field, index, name, "")).size();
}

void Transaction::append(std::string_view bytes) {
  try {
    if (!failure_) mail_.append(bytes);
  } catch (const std::exception&) {
    failure_ = std::current_exception();  // The MTA reads a reply only at end of message.
  }
}

service::ModelName Transaction::get_recipient_model() const {
  try {
    return recipient_count_ == 1 ? service::ModelName(last_recipient_) : service::ModelName();
  } catch (const Error&) {
    return {};
  }
}

std::optional<std::string_view> Transaction::get_mail() {
  if (failure_) std::rethrow_exception(failure_);
  return mail_.has_overflowed() ? std::nullopt : std::optional(mail_.view());
}

std::string Transaction::encode_edits(const std::vector<service::VerdictField>& new_fields) const {
  std::string packets;
  // In reverse order: Postfix renumbers the remaining fields after a removal, and Sendmail does
  // not.
  for (const std::string& removal : std::views::reverse(removals_)) packets += removal;
  for (const auto& [name, value] : std::views::reverse(new_fields)) {
    packets += encode_field_packet(insert_field, 0, name, value);
  }
  return packets;
}

}  // namespace hamlet::milter
