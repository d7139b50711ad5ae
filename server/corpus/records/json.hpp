#pragma once

#include <map>
#include <string>
#include <string_view>

#include "server/corpus/bytes/input.hpp"
#include "server/corpus/records/record.hpp"

namespace hamlet::corpus {

/// Whether `head` begins with an object's member, perhaps in an array. "[URGENT]" does not.
bool is_json_start(std::string_view head);

/// Whether `head` contains the name of a member with Role::text.
bool has_json_text_member(std::string_view head, const Options& options);

/// Visits each item of an array, each line of JSON Lines, or one object, one in memory at a time.
/// `input` is UTF-8. Throws Error for invalid syntax.
void read_json(Input& input, const Options& options, const RecordVisitor& visit);

using FormFields = std::map<std::string, std::string>;

/// Visits `fields`, which are UTF-8, as the members of one unlabelled object.
void read_form_fields(const FormFields& fields, const Options& options, const RecordVisitor& visit);

}  // namespace hamlet::corpus
