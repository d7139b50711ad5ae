#include "server/corpus/file_parser.hpp"

#include "classifier/mail/header.hpp"
#include "classifier/text/charset.hpp"
#include "server/corpus/bytes/decode.hpp"
#include "server/corpus/limits.hpp"
#include "server/corpus/mailboxes/mailbox.hpp"
#include "server/corpus/mailboxes/mbox.hpp"
#include "server/corpus/path.hpp"
#include "server/corpus/records/json.hpp"
#include "server/corpus/records/table.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

/// Pasted mail often starts with blank lines, which would turn its header into body text.
std::string_view strip_leading_blank_lines(std::string_view mail) {
  std::string_view rest = mail;
  ascii::take_while(rest, ascii::is_space);
  return is_mail(rest) ? rest : mail;
}

/// If `content` results from a common mistake in a curl command, returns what it is and the remedy.
std::optional<std::string> diagnose_curl_mistake(std::string_view content) {
  if (content.contains('\n') || content.contains('\r')) return std::nullopt;
  if (!content.contains(' ') && !content.contains("://") &&
      is_one_of(get_extension(content),
                {"eml", "mbox", "csv", "tsv", "json", "jsonl", "zip", "tar", "gz", "xz"})) {
    return "only a file name: with curl, put @ before the name";
  }
  if ((content.starts_with("From ") || is_mail(content)) && content.contains("From: ") &&
      content.contains("Subject: ") && content.contains("Date: ")) {
    return "mail without line endings: with curl, use --data-binary instead of -d";
  }
  return std::nullopt;
}

class FileParser {
 public:
  FileParser(const SourceFile& file, Input& input, const Options& options,
             const RecordVisitor& visit)
      : file_(file), input_(input), options_(options), visit_(visit) {}

  void parse_message(Format format) {
    const std::optional<std::string_view> content = input_.peek_all();
    if (!content) {
      reject_file(ErrorCode::too_large, describe_size_limit());
      return;
    }
    const bool is_declared = get_declared_format(file_).has_value();
    const bool checks_mistakes = options_.purpose == Purpose::train && !is_declared;
    if (const auto mistake = checks_mistakes ? diagnose_curl_mistake(*content) : std::nullopt) {
      reject_file(ErrorCode::invalid_input, *mistake);
    } else if (format == Format::mail || (format == Format::text_or_mail && !is_utf8(*content))) {
      visit_(
          {.mail = is_declared ? *content : strip_leading_blank_lines(strip_emlx_frame(*content))});
    } else {
      parse_text();
    }
  }

  void parse_mbox() {
    std::uint64_t message_count = 0;
    split_mbox(input_, [&](std::optional<std::string_view> mail, bool is_only) {
      if (!mail && is_only && is_sole()) reject_file(ErrorCode::too_large, describe_size_limit());
      Record record{.unit = Location::Unit::message,
                    .number = ++message_count,
                    .is_only = is_only,
                    .mail = mail};
      if (!mail || ascii::trim(*mail).empty())
        record.error = mail ? "empty" : describe_size_limit();
      visit_(record);
    });
  }

  void parse_table() {
    Input text = open_as_utf8(input_, file_.charset);
    check_corpus_allowed(file_, "a table");
    read_table(text, options_, visit_);
  }

  void parse_json() {
    Input text = open_as_utf8(input_, file_.charset);
    if (ascii::trim(text.peek(head_bytes)).starts_with('[')) {
      check_corpus_allowed(file_, "a JSON array");
    }
    read_json(text, options_, [&](const Record& record) {
      if (is_sole() && record.is_only && !record.error.empty()) {
        throw input_.make_error(record.error_code, "cannot be read as a message: " + record.error);
      }
      visit_(record);
    });
  }

  /// `description` completes "The file is ...".
  void reject_file(ErrorCode code, const std::string& description) {
    input_.throw_if_failed();
    if (is_sole() ||
        (code == ErrorCode::unsupported_format && file_.selection != Selection::discovered)) {
      throw input_.make_error(code, "is " + description);
    }
    visit_({.error = description, .error_code = code});
  }

  bool is_sole() const { return file_.selection == Selection::sole; }

 private:
  void parse_text() {
    Input utf8 = open_as_utf8(input_, file_.charset);
    const std::optional<std::string_view> text = utf8.peek_all();
    if (!text) {
      reject_file(ErrorCode::too_large, describe_size_limit());
    } else if (ascii::trim(*text).empty()) {
      reject_file(ErrorCode::invalid_input, "empty");
    } else {
      visit_({.fields = {.text = *text}});
    }
  }

  const SourceFile& file_;
  Input& input_;
  const Options& options_;
  const RecordVisitor& visit_;
};

}  // namespace

void parse_file(const SourceFile& file, Input& input, DetectedFormat detected,
                const Options& options, const RecordVisitor& visit) {
  FileParser parser(file, input, options, visit);
  switch (detected.format) {
    case Format::mail:
    case Format::text:
    case Format::text_or_mail:
      parser.parse_message(detected.format);
      break;
    case Format::mbox:
      parser.parse_mbox();
      break;
    case Format::table:
      parser.parse_table();
      break;
    case Format::json:
      parser.parse_json();
      break;
    case Format::empty:
      parser.reject_file(ErrorCode::invalid_input, "empty");
      break;
    case Format::unsupported:
      parser.reject_file(ErrorCode::unsupported_format, std::string(detected.advice));
      break;
    default:  // Format::not_mail: the walker opens the container formats.
      if (parser.is_sole()) {
        parser.reject_file(ErrorCode::unsupported_format,
                           "not mail: give a message, an mbox, an archive or a table");
      } else {
        parser.reject_file(ErrorCode::invalid_input, "not mail");
      }
  }
}

}  // namespace hamlet::corpus
