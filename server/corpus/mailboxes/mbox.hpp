#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "server/corpus/bytes/input.hpp"

namespace hamlet::corpus {

bool is_mbox_start(std::string_view head);

using MboxVisitor = std::function<void(std::optional<std::string_view> mail, bool is_only)>;

/// Visits each message, without its "From " line; `mail` is nullopt above max_message_bytes.
/// ">From " is not unescaped: writers disagree on it, and neither tokens nor ids depend on it.
void split_mbox(Input& input, const MboxVisitor& visit);

}  // namespace hamlet::corpus
