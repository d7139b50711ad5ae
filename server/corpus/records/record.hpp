#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "classifier/mail/compose.hpp"
#include "server/corpus/reader.hpp"

namespace hamlet::corpus {

/// One item of a file: a message, a table row or a JSON object. It points into its parser's
/// buffers, so it is valid only during the visit.
struct Record {
  Location::Unit unit = Location::Unit::file;
  std::uint64_t number = 0;
  bool is_only = false;  ///< The only message of an mbox, or a JSON object that is the whole file.
  std::optional<std::string_view> mail{};
  MessageFields fields{};                   ///< The content, if `mail` is nullopt.
  std::optional<std::string_view> label{};  ///< Unparsed. Is nullopt with no label column.
  std::string_view label_column{};
  std::string error{};  ///< Why it is not a message, or empty.
  ErrorCode error_code = ErrorCode::invalid_input;
};

using RecordVisitor = std::function<void(const Record&)>;

/// What a column or a JSON member contains.
enum class Role : std::uint8_t { label, text, subject, from, html };

/// How strongly a name implies a role: "body" is the text, but "email" may be an address.
enum class Match : std::uint8_t { none, weak, strong, configured };

/// Keeps only letters and digits, in lower case: " Message_Body" gives "messagebody".
std::string normalize_column_name(std::string_view name);

/// `name` is that of a column or a JSON member, in any letter case and spacing.
Match match_column_name(std::string_view name, Role role, const Options& options);

/// Return the value and the name of the option that selects the column for `role`.
std::string_view get_configured_column(Role role, const Options& options);
std::string_view get_option_name(Role role);

bool is_blank(const MessageFields& fields);

/// Returns the error text for a message over max_message_bytes.
std::string describe_size_limit();

}  // namespace hamlet::corpus
