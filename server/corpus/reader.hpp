#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "classifier/label.hpp"
#include "server/corpus/location.hpp"
#include "storage/error.hpp"

/// Splits uploads, files and directories into labelled messages, in four stages:
///
///   source_walker.hpp          descends through directories, forms, archives and compression
///   format_detection.hpp       decides the format of each file
///   file_parser.hpp            splits a message, mbox, table or JSON file into records
///   labels/label_resolver.hpp  finds the label of each file and record
///
/// Each source goes through them twice: prescan.hpp validates it and loads its indexes, then
/// emitter.hpp outputs its messages. Calls share no state, so threads may read concurrently.
namespace hamlet::corpus {

/// A request body, or a path on the command line.
struct Source {
  struct Path {
    std::string name;  ///< A file or a directory; "-" is standard input.
  };
  struct OpenFile {
    int descriptor = -1;  ///< Of a regular file. The caller closes it.
  };

  std::variant<std::string_view, Path, OpenFile> bytes;
  std::string content_type{};    ///< As the client declared it, including parameters.
  std::optional<Label> label{};  ///< The label that the caller requests for every message.
  bool is_truncated = false;     ///< The connection closed before the end of the body.
};

enum class Purpose : std::uint8_t {
  train,     ///< Each message needs a label, and mail that would poison the model is skipped.
  classify,  ///< Every message is output, labelled or not. Also for forgetting.
};

struct Options {
  Purpose purpose = Purpose::classify;
  std::string charset{};  ///< Of tables and plain text. Empty means UTF-8.
  std::string label_column{};
  std::string text_column{};
  std::string subject_column{};
  bool attached = false;   ///< Output the messages attached to each message instead of it.
  bool mail_only = false;  ///< Reject a sole file that is not mail, although it could be scored.
};

struct Message {
  std::string mail;  ///< Plain text, table rows and JSON objects are converted to mail.
  std::optional<Label> label;
  Location location;
  /// Its position in the corpus's `index` file, from 0. An archive may store it in another order.
  std::optional<std::size_t> index_position{};
  std::size_t source = 0;  ///< An index into the `sources` of read_messages().
};

struct Skipped {
  Location location;
  std::string cause;
};

struct Visitor {
  std::function<void(Message&&)> message;
  std::function<void(Skipped&&)> skipped;
  std::function<void(double fraction_read)> progress{};
};

/// Whether `code` reports a problem in a source, and not in the visitor or the system.
constexpr bool is_input_error(ErrorCode code) {
  return code >= ErrorCode::invalid_input && code <= ErrorCode::truncated_input;
}

/// Passes every item of `sources` to `visitor`, in order, on this thread and in bounded memory.
/// With Purpose::train, every input error except truncated_input and too_large is thrown before the
/// first message.
void read_messages(std::span<const Source> sources, const Options& options, const Visitor& visitor);

/// Returns the only message of `source`, as mail. Throws multiple_messages for a corpus.
std::string read_single_message(const Source& source, const Options& options);

}  // namespace hamlet::corpus
