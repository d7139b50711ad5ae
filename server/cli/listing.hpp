#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "server/cli/request.hpp"
#include "server/cli/settings.hpp"

/// Shared by the commands that print directly from a JSON reply. For the main thread.
namespace hamlet::cli {

using JsonItem = const nlohmann::json&;

/// Prints a line for each element of the array `member` of `reply`, or for `reply` itself if
/// `member` is empty. With --json, prints `reply` verbatim.
void print_items(const Settings& settings, const std::string& reply, std::string_view member,
                 std::string (*format_item)(JsonItem));

/// Returns "" if `item` has no member `name`.
inline std::string get_string(JsonItem item, const char* name) { return item.value(name, ""); }

/// Returns text such as "3 learned, 0 forgotten".
std::string format_counts(JsonItem item, std::initializer_list<const char*> names);

/// Returns `model` only if it is on the command line: one from the environment or the config file
/// must not hide the other models from a list.
Parameters get_model_filter(const Settings& settings);

}  // namespace hamlet::cli
