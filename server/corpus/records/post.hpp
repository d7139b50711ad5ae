#pragma once

#include <string>
#include <string_view>

#include "classifier/mail/compose.hpp"

namespace hamlet::corpus {

/// Whether a member or a field has the name of an option that belongs in the URL.
bool is_option_name(std::string_view name);

/// Collects the author fields and the unknown text fields of a web form or a comment, and puts each
/// where mail has it, so that it yields the same tokens. Not thread-safe.
class Post {
 public:
  /// Returns false unless the field is the author's name, email, url or ip.
  bool try_add_author_field(std::string_view name, std::string_view value);

  bool has_email() const { return !email_.empty(); }

  /// Keeps `value` unless `name` denotes metadata, such as "id" or "date".
  void add_other_field(std::string_view name, std::string_view value);

  /// Returns `fields` with everything added, valid until this object changes. If nothing was added
  /// it returns `fields` unchanged, so the message keeps its id.
  MessageFields complete_fields(MessageFields fields);

 private:
  std::string name_;
  std::string email_;
  std::string url_;
  std::string ip_;
  std::string others_;
  std::string from_;
  std::string body_;
};

/// Whether `value` contains a word. "42", "en" and "2027-01-02T10:00Z" do not.
bool has_word(std::string_view value);

}  // namespace hamlet::corpus
