#include "server/corpus/records/json.hpp"

#include <set>

#include <nlohmann/json.hpp>

#include "classifier/text/charset.hpp"
#include "classifier/text/format.hpp"
#include "server/corpus/bytes/decode.hpp"
#include "server/corpus/labels/label_text.hpp"
#include "server/corpus/records/json_splitter.hpp"
#include "server/corpus/records/post.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

using Json = nlohmann::json;

struct JsonValue {
  Json shallow;               ///< Without the contents of nested arrays and objects.
  std::string nested_text;    ///< The nested strings that contain words.
  std::string nested_member;  ///< The name of the member with the first of them.
};

JsonValue parse_value(std::string_view text) {
  using Event = Json::parse_event_t;
  std::string nested_text;
  std::string nested_member;
  Json shallow = Json::parse(text, [&](int depth, Event event, Json& value) {
    if (depth == 1 && event == Event::key && nested_text.empty())
      nested_member = value.get<std::string>();
    if (depth > 1 && event == Event::value && value.is_string()) {
      const auto& string = value.get_ref<const std::string&>();
      if (has_word(string)) nested_text.append(string).push_back('\n');
    }
    return depth <= 1 || event == Event::object_start || event == Event::array_start;
  });
  return {std::move(shallow), std::move(nested_text), std::move(nested_member)};
}

/// Returns nullopt if the value is too large.
std::optional<JsonValue> parse_next(JsonSplitter& splitter) {
  const std::optional<std::string_view> text = splitter.read_value();
  if (!text) return std::nullopt;
  try {
    return parse_value(*text);
  } catch (const Json::parse_error& error) {
    // The library's own line and column count from the start of this value.
    std::string_view cause = error.what();
    ascii::take_until(cause, ':');
    cause = ascii::trim(cause.substr(0, cause.find("; last read")));
    throw splitter.make_syntax_error(cause, error.byte - 1);
  } catch (const Json::out_of_range&) {
    throw splitter.make_syntax_error("a number is too large");
  }
}

/// Converts a JSON value to a Record, and owns the buffers that the record points into.
class JsonRecord {
 public:
  JsonRecord(const std::optional<JsonValue>& value, bool is_only, const Options& options)
      : options_(options) {
    record.is_only = is_only;
    if (!value) {
      record.error = describe_size_limit();
      record.error_code = ErrorCode::too_large;
      return;
    }
    if (value->shallow.is_object()) read_object(*value);
    if (record.error.empty() && is_blank(record.fields)) {
      record.error = R"(no text: give "text", "subject", "from" or "html")";
    }
  }

  Record record;

 private:
  void read_object(const JsonValue& value) {
    const Json& object = value.shallow;
    for (const auto& [name, author] : object.items()) {
      if (author.is_string() &&
          match_column_name(name, Role::text, options_) != Match::configured &&
          post_.try_add_author_field(name, author.get_ref<const std::string&>())) {
        used_members_.insert(&author);
      }
    }
    const MessageFields fields{.from = read_string(object, Role::from),
                               .subject = read_string(object, Role::subject),
                               .text = read_string(object, Role::text),
                               .html = read_string(object, Role::html)};
    read_label(object);
    const bool has_text = !is_blank({.text = fields.text, .html = fields.html});
    // The other members of a corpus item are annotations, which may leak its label.
    if (options_.text_column.empty() && (record.is_only || !has_text_member(object))) {
      read_other_members(object, has_text);
      if (record.is_only) read_nested_text(value, has_text);
    }
    record.fields = post_.complete_fields(fields);
  }

  bool has_text_member(const Json& object) const {
    for (auto member = object.begin(); member != object.end(); ++member) {
      const bool is_address = normalize_column_name(member.key()) == "email" && post_.has_email();
      if (!is_address && (match_column_name(member.key(), Role::text, options_) != Match::none ||
                          match_column_name(member.key(), Role::html, options_) != Match::none)) {
        return true;
      }
    }
    return false;
  }

  /// With no text of its own, the object may be a wrapper around a corpus.
  void read_nested_text(const JsonValue& value, bool has_text) {
    post_.add_other_field("", value.nested_text);
    if (has_text || value.nested_text.empty()) return;
    record.error = format_text(R"(there is text nested in {}: send that by itself, or give "text")",
                               quote_excerpt(value.nested_member));
  }

  void read_other_members(const Json& object, bool has_text) {
    for (const auto& [name, value] : object.items()) {
      if (!value.is_string() || used_members_.contains(&value)) continue;
      const auto& other = value.get_ref<const std::string&>();
      const bool is_label = match_column_name(name, Role::label, options_) != Match::none &&
                            parse_label_cell(other, "");
      if (!is_label && (!has_text || has_word(other))) post_.add_other_field(name, other);
    }
  }

  /// The documented member name takes precedence over synonyms. Two synonyms are ambiguous.
  Json::const_iterator find_member(const Json& object, Role role) {
    auto found = object.end();
    Match best = Match::none;
    for (auto member = object.begin(); member != object.end(); ++member) {
      const Match quality = member->is_null() || used_members_.contains(&*member)
                                ? Match::none
                                : match_column_name(member.key(), role, options_);
      if (quality == Match::none || quality < best) continue;
      if (is_one_of(member.key(), {"text", "label"})) return member;
      if (quality == best && role == Role::text && !object.contains("text")) {
        record.error = format_text("both {} and {} could be the text: choose with `text_column`",
                                   quote_excerpt(found.key()), quote_excerpt(member.key()));
      }
      best = quality;
      found = member;
    }
    return found;
  }

  std::string_view read_string(const Json& object, Role role) {
    const auto found = find_member(object, role);
    if (found == object.end()) return {};
    used_members_.insert(&*found);
    if (found->is_string()) return found->get_ref<const std::string&>();
    record.error = format_text("{} must be a string", quote_excerpt(found.key()));
    return {};
  }

  void read_label(const Json& object) {
    const auto found = find_member(object, Role::label);
    if (found == object.end()) return;
    label_ = found->is_string() ? found->get<std::string>() : found->dump();
    const bool is_unrelated =
        match_column_name(found.key(), Role::label, options_) == Match::weak &&
        !parse_label_cell(label_, "");
    if (is_unrelated) return;
    used_members_.insert(&*found);
    record.label = label_;
    record.label_column = found.key();
  }

  const Options& options_;
  std::string label_;
  Post post_;
  std::set<const Json*> used_members_;
};

void read_array(JsonSplitter& splitter, const Options& options, const RecordVisitor& visit) {
  if (splitter.skip_punctuation(']')) return;
  std::uint64_t count = 0;
  do {
    const std::optional<JsonValue> value = parse_next(splitter);
    JsonRecord item(value, false, options);
    item.record.unit = Location::Unit::item;
    item.record.number = ++count;
    visit(item.record);
  } while (splitter.skip_punctuation(','));
  if (!splitter.skip_punctuation(']')) throw splitter.make_syntax_error("expected ',' or ']'");
}

}  // namespace

bool is_json_start(std::string_view head) {
  const auto skip_char = [&head](char c) {
    head = ascii::trim(head);
    if (!head.starts_with(c)) return false;
    head.remove_prefix(1);
    return true;
  };
  head = strip_bom(head);
  if (skip_char('[') && skip_char(']')) return head.empty();
  if (!skip_char('{')) return false;
  if (skip_char('}')) return head.empty();
  if (!skip_char('"')) return false;
  ascii::take_until(head, '"');
  return skip_char(':');
}

bool has_json_text_member(std::string_view head, const Options& options) {
  while (!head.empty()) {
    const std::string_view name = ascii::take_until(head, '"');
    if (head.starts_with(':') && match_column_name(name, Role::text, options) >= Match::strong)
      return true;
  }
  return false;
}

void read_json(Input& input, const Options& options, const RecordVisitor& visit) {
  JsonSplitter splitter(input);
  if (splitter.skip_punctuation('[')) {
    read_array(splitter, options, visit);
    if (splitter.has_more()) throw splitter.make_syntax_error("there is more after the array");
  }
  for (bool is_first = true; splitter.has_more(); is_first = false) {
    const std::uint64_t line = splitter.get_line();
    const std::optional<JsonValue> value = parse_next(splitter);
    JsonRecord item(value, is_first && !splitter.has_more(), options);
    item.record.unit = Location::Unit::line;
    item.record.number = line;
    visit(item.record);
  }
}

void read_form_fields(const FormFields& fields, const Options& options,
                      const RecordVisitor& visit) {
  const std::optional<JsonValue> value = JsonValue{Json(fields), "", ""};
  JsonRecord item(value, true, options);
  item.record.label.reset();  // A form field such as "category=1" is not a spam label.
  visit(item.record);
}

}  // namespace hamlet::corpus
