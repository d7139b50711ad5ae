#pragma once

#include <optional>
#include <string_view>

#include "classifier/html/style.hpp"

/// Parses the CSS declarations that affect visibility. Thread-safe.
namespace hamlet::html {

/// Parses `text` as "name: value" and appends it to `declarations`, expanding shorthands. An
/// invalid value appends nothing, and an unsupported one is appended as unknown.
void add_declaration(std::string_view text, Declarations& declarations);

/// Parses a declaration list, such as a `style` attribute.
Declarations parse_declarations(std::string_view text);

/// Returns the approximate length in pixels.
std::optional<Value> parse_length(std::string_view text);

}  // namespace hamlet::html
