#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/corpus/bytes/input.hpp"

namespace hamlet::corpus {

struct FormPart {
  std::string field_name;
  std::string file_name;  ///< Empty for a plain field.
  Bytes bytes;            ///< Truncated if no boundary follows them.
};

/// Returns the parts of a multipart/form-data body (RFC 7578), except blank inputs.
std::vector<FormPart> parse_form_parts(const Bytes& body, std::string_view content_type);

}  // namespace hamlet::corpus
