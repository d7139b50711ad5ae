#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "server/corpus/form_parts.hpp"
#include "server/corpus/records/json.hpp"

namespace hamlet::corpus {

/// The content of a form: files, or one message as fields, as from `curl -F subject=... -F
/// text=...`.
struct FormData {
  std::vector<FormPart> files;
  std::optional<Label> label;
  FormFields fields;
};

/// Whether `body` is a multipart or URL-encoded form.
bool is_form(const Bytes& body, std::string_view content_type);

/// Throws Error for a field with an option's name, or an unknown one beside files, so that an
/// option is neither ignored nor trained as text.
FormData read_form_data(const Bytes& body, std::string_view content_type, std::string_view charset);

}  // namespace hamlet::corpus
