#pragma once

#include <concepts>
#include <string_view>

#include <doctest/doctest.h>

#include "storage/error.hpp"

namespace hamlet::test {

/// Returns whether `function` throws an Error with `expected_code` whose message contains
/// `expected_text`. Prints any other Error.
bool throws_error(const std::invocable auto& function, ErrorCode expected_code,
                  std::string_view expected_text = "") {
  try {
    function();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    if (error.get_code() == expected_code && message.contains(expected_text)) return true;
    MESSAGE(get_name(error.get_code()), ": ", message);
  }
  return false;
}

}  // namespace hamlet::test
