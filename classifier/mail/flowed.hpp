#pragma once

#include <string>
#include <string_view>

#include "classifier/mail/mime.hpp"

/// Flowed text (RFC 3676). Thread-safe.
namespace hamlet {

/// Whether `part` is `format=flowed; delsp=yes`, whose lines may break inside a word.
bool is_flowed_with_delsp(const Part& part);

/// Joins each line of `text` that ends in a space to the next, and removes that space.
std::string join_flowed_lines(std::string_view text);

}  // namespace hamlet
