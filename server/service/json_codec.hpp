#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "classifier/text/format.hpp"
#include "server/service/json.hpp"

/// The two directions of json.cpp. A type declares its JSON members once, in an overload of
/// `map_members(json, value)` in this namespace, where `json` is a Writer or a Reader.
namespace hamlet::service::codec {

/// A Writer passes const objects to map_members(), and a Reader mutable ones.
template <typename Actual, typename Expected>
concept MaybeConst = std::same_as<std::remove_const_t<Actual>, Expected>;

/// Appends one JSON object to a string. It builds no document tree, which would add a tenth to the
/// time that classifying a message takes.
class Writer {
 public:
  /// `value` has a map_members() overload, which also receives `context`, or is a function that
  /// takes a Writer.
  template <typename Value>
  static void write_object(std::string& text, const Value& value, const auto&... context) {
    Writer members(text += '{');
    if constexpr (std::invocable<Value, Writer&>) {
      value(members);
    } else {
      map_members(members, value, context...);
    }
    text += '}';
  }

  /// An empty optional is written as null.
  void map(std::string_view name, const auto& value, const auto&... context) {
    write_name(name);
    write(value, context...);
  }

  void map_if(bool is_present, std::string_view name, const auto& value) {
    if (is_present) map(name, value);
  }

  /// An empty optional is omitted.
  void map_optional(std::string_view name, const auto& optional, const auto&... context) {
    if (optional) map(name, *optional, context...);
  }

  /// Writes 1 where map() writes 1.0.
  void map_shortest(std::string_view name, double value) {
    write_name(name);
    append_text(text_, "{}", value);
  }

 private:
  explicit Writer(std::string& text) : text_(text) {}

  void write_name(std::string_view name) {
    text_.append(std::exchange(separator_, ",\"")).append(name).append("\":");
  }

  void write(bool value) { text_ += value ? "true" : "false"; }
  void write(double value) { text_ += nlohmann::json(value).dump(); }
  void write(const LimitsReached& limits) { write(limits.get_names()); }

  template <typename Value>
  void write(const std::optional<Value>& optional, const auto&... context) {
    if (optional) {
      write(*optional, context...);
    } else {
      text_ += "null";
    }
  }

  template <typename Value>
  void write(const Value& value, const auto&... context) {
    if constexpr (std::invocable<Value, Writer&> ||
                  requires { map_members(*this, value, context...); }) {
      write_object(text_, value, context...);
    } else if constexpr (std::integral<Value>) {
      text_ += std::to_string(value);
    } else if constexpr (std::convertible_to<Value, std::string_view>) {
      text_ += format_json_string(value);
    } else if constexpr (std::is_enum_v<Value>) {
      write(get_name(value));
    } else if constexpr (std::ranges::range<Value>) {
      text_ += '[';
      for (std::string_view separator; const auto& element : value) {
        text_ += std::exchange(separator, ",");
        write(element);
      }
      text_ += ']';
    } else {
      write(to_string(value));
    }
  }

  std::string& text_;
  std::string_view separator_ = "\"";  ///< Precedes the next member's name.
};

/// Reads one JSON object, and ignores unknown members. Throws nlohmann::json::exception or Error
/// if a required member is missing or has the wrong type.
class Reader {
 public:
  explicit Reader(const nlohmann::json& object) : object_(object) {}

  /// An rvalue is derived from other members, and is not read.
  template <typename Value>
  void map(std::string_view name, Value&& value) const {
    if constexpr (std::is_lvalue_reference_v<Value>) read(object_.at(name), value);
  }

  void map_if(bool /*is_present*/, std::string_view name, auto& value) const {
    if (object_.contains(name)) map(name, value);
  }

  void map_optional(std::string_view name, auto& optional, auto&... context) const {
    if (object_.contains(name)) read(object_.at(name), optional.emplace(), context...);
  }

  void map_shortest(std::string_view name, double& value) const { map(name, value); }

 private:
  using Json = nlohmann::json;

  template <typename Value>
  static Value require_value(std::optional<Value> parsed) {
    if (!parsed) reject_reply();
    return *parsed;
  }

  static void read(const Json& json, Digest& id) {
    id = require_value(parse_digest(json.get<std::string>()));
  }

  /// A reply has only the text of a location, which to_string() then reproduces.
  static void read(const Json& json, corpus::Location& location) { json.get_to(location.file); }

  static void read(const Json& json, Label& label) {
    label = require_value(parse_label(json.get<std::string>()));
  }

  static void read(const Json& json, Verdict& verdict) {
    const auto name = json.get<std::string>();
    verdict = name == get_name(Verdict::unsure) ? Verdict::unsure
                                                : to_verdict(require_value(parse_label(name)));
  }

  static void read(const Json& json, Reason& reason) {
    reason = require_value(parse_reason(json.get<std::string>()));
  }

  static void read(const Json& json, LimitsReached& limits) {
    const auto names = json.get<std::vector<std::string>>();
    for (unsigned index = 0; index <= std::to_underlying(Limit::html_depth); ++index) {
      LimitsReached single;
      single.add(static_cast<Limit>(index));
      if (std::ranges::contains(names, single.get_names().front())) {
        limits.add(static_cast<Limit>(index));
      }
    }
  }

  template <typename Value>
  static void read(const Json& json, std::optional<Value>& optional) {
    if (!json.is_null()) read(json, optional.emplace());
  }

  template <typename Element>
  static void read(const Json& json, std::vector<Element>& elements) {
    for (const Json& element : json) read(element, elements.emplace_back());
  }

  static void read(const Json& json, auto& value, auto&... context) {
    if constexpr (Reader members(json); requires { map_members(members, value, context...); }) {
      map_members(members, value, context...);
    } else {
      json.get_to(value);
    }
  }

  const Json& object_;
};

}  // namespace hamlet::service::codec
