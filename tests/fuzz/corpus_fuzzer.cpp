#include <algorithm>
#include <optional>

#include <fuzzer/FuzzedDataProvider.h>

#include "classifier/text/charset.hpp"
#include "server/corpus/reader.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace hamlet::fuzz {
namespace {

using corpus::Purpose;

void check_location(std::string_view location) {
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7F; };
  require(is_utf8(location) && std::ranges::none_of(location, is_control),
          "a location is safe to print");
}

void check_read_messages(const corpus::Source& source, const corpus::Options& options) {
  const bool is_training = options.purpose == Purpose::train;
  bool has_messages = false;
  const corpus::Visitor visitor{
      .message =
          [&](corpus::Message&& message) {
            has_messages = true;
            check_location(to_string(message.location));
            require(!is_training || message.label, "a training message has a label");
          },
      .skipped = [](corpus::Skipped&& skipped) { check_location(to_string(skipped.location)); },
      .progress =
          [](double fraction) {
            require(fraction >= 0 && fraction <= 1, "progress is between 0 and 1");
          }};
  try {
    corpus::read_messages({&source, 1}, options, visitor);
  } catch (const Error& error) {
    const bool may_be_late =
        error.get_code() == ErrorCode::truncated_input || error.get_code() == ErrorCode::too_large;
    require(!is_training || !has_messages || may_be_late,
            "a rejection precedes the first training message");
  }
}

void check_read_single_message(const corpus::Source& source, const corpus::Options& options) {
  try {
    corpus::read_single_message(source, options);
  } catch (const Error& error) {
    require(!std::string_view(error.what()).empty(), "an error has a message");
  }
}

}  // namespace

/// The last bytes of `input` select the options for reading the rest.
void try_input(std::string_view input) {
  FuzzedDataProvider data(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
  corpus::Source source{
      .bytes = {},
      .content_type = data.PickValueInArray(
          {"", "message/rfc822", "text/plain", "text/csv", "application/json", "application/mbox",
           "multipart/form-data; boundary=b", "application/x-www-form-urlencoded"}),
      .label = data.PickValueInArray<std::optional<Label>>({std::nullopt, Label::ham, Label::spam}),
      .is_truncated = data.ConsumeBool()};
  const corpus::Options options{
      .purpose = data.PickValueInArray({Purpose::train, Purpose::classify}),
      .charset = data.PickValueInArray({"", "", "shift_jis", "utf-16", "latin1"}),
      .attached = data.ConsumeBool()};
  source.bytes = input.substr(0, data.remaining_bytes());

  check_read_messages(source, options);
  check_read_single_message(source, options);
}

}  // namespace hamlet::fuzz
