#include "server/corpus/form_data.hpp"

#include "classifier/mail/parameters.hpp"
#include "classifier/text/format.hpp"
#include "server/corpus/bytes/decode.hpp"
#include "server/corpus/labels/label_text.hpp"
#include "server/corpus/limits.hpp"
#include "server/corpus/records/post.hpp"
#include "server/corpus/url_encoded.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

bool is_file(const FormPart& part) { return !part.file_name.empty(); }

Error make_field_error(const FormPart& part, std::string_view predicate) {
  return {ErrorCode::invalid_input,
          format_text("The form field {} {}", quote_excerpt(part.field_name), predicate)};
}

std::string read_field_value(const FormPart& part, std::string_view charset) {
  Input input("the field " + part.field_name, part.bytes);
  Input utf8 = open_as_utf8(input, charset);
  if (const std::optional<std::string_view> text = utf8.peek_all()) return std::string(*text);
  throw input.make_error(ErrorCode::too_large, "is " + describe_size_limit());
}

bool is_message_field(const FormPart& part) {
  return is_one_of(part.field_name, {"from", "subject", "text", "html"});
}

void add_field(const FormPart& part, std::string_view charset, FormData& data) {
  if (is_option_name(part.field_name))
    throw make_field_error(part, "is an option: put it in the URL");
  if (part.field_name == "label") {
    data.label = parse_label_cell(read_field_value(part, ""), "");
    if (!data.label) throw make_field_error(part, "must be spam or ham");
    return;
  }
  std::string& value = data.fields[part.field_name];
  if (!value.empty()) {
    if (is_message_field(part))
      throw make_field_error(part, "is repeated: send many messages as files");
    value += '\n';  // As from several checkboxes.
  }
  value += read_field_value(part, charset);
}

FormData read_url_encoded(const Bytes& body, std::string_view charset) {
  Input input("", body);
  const std::optional<std::string_view> encoded = input.peek_all();
  if (!encoded) throw input.make_error(ErrorCode::too_large, "is " + describe_size_limit());
  FormData data;
  for (const auto& [name, value] : parse_url_encoded(*encoded)) {
    add_field({name, "", Bytes::from_memory(value)}, charset, data);
  }
  return data;
}

/// `curl -F file=<mail.eml` sends no file name.
bool may_be_nameless_file(const FormPart& part) {
  return is_one_of(part.field_name, {"file", "message", "mail", "corpus", "spam", "ham"});
}

FormData read_multipart(std::vector<FormPart> parts, std::string_view charset) {
  const bool has_named_files = std::ranges::any_of(parts, is_file);
  const bool is_contact_form = std::ranges::any_of(parts, [](const FormPart& part) {
    return !may_be_nameless_file(part) && part.field_name != "label";
  });
  const auto is_uploaded_file = [&](const FormPart& part) {
    if (has_named_files) return is_file(part);
    return may_be_nameless_file(part) &&
           !(is_contact_form && is_one_of(part.field_name, {"message", "mail"}));
  };
  const bool has_files = std::ranges::any_of(parts, is_uploaded_file);
  const bool has_message_fields = std::ranges::any_of(parts, [](const FormPart& part) {
    return is_one_of(part.field_name, {"from", "subject", "html"});
  });
  FormData data;
  for (FormPart& part : parts) {
    const bool is_field = is_message_field(part)
                              ? has_message_fields || !is_file(part)
                              : !is_uploaded_file(part) && !part.bytes.is_truncated;
    if (!is_field) {
      data.files.push_back(std::move(part));
    } else if (has_files && !is_message_field(part) && part.field_name != "label") {
      throw make_field_error(
          part,
          "is unknown: beside files, send only subject, from, text and html, and put "
          "options in the URL");
    } else {
      add_field(part, charset, data);
    }
  }
  return data;
}

}  // namespace

bool is_form(const Bytes& body, std::string_view content_type) {
  const std::string type = parse_main_value(content_type);
  if (type != "application/x-www-form-urlencoded") return type == "multipart/form-data";
  return is_url_encoded(Input("", body).peek(head_bytes).substr(0, head_bytes));
}

FormData read_form_data(const Bytes& body, std::string_view content_type,
                        std::string_view charset) {
  if (parse_main_value(content_type) != "multipart/form-data")
    return read_url_encoded(body, charset);
  return read_multipart(parse_form_parts(body, content_type), charset);
}

}  // namespace hamlet::corpus
