#include "server/corpus/prescan.hpp"

#include <algorithm>
#include <exception>

#include "server/corpus/file_parser.hpp"
#include "server/corpus/labels/label_policy.hpp"
#include "server/corpus/limits.hpp"

namespace hamlet::corpus {
namespace {

struct PrescanResult {
  LabelSummary labels;
  bool has_messages = false;
  bool has_skipped_items = false;
  std::exception_ptr unsupported_error;  ///< Of the first file in an unsupported format.
  std::exception_ptr truncation_error;
};

class Prescanner final : public FileVisitor {
 public:
  Prescanner(LabelResolver& resolver, const Options& options, PrescanResult& result)
      : resolver_(resolver), options_(options), result_(result) {}

  void visit_index(Input& input, bool is_on_disk) override {
    resolver_.get_index().load_file(input, is_on_disk);
  }

  /// Reads such files only until one has proved that the source contains readable mail.
  bool try_visit_by_name(const SourceFile& file) override {
    if (!result_.has_messages || !is_message_by_name(file)) return false;
    add_message(resolver_.resolve_file(file), get_location(file));
    return true;
  }

  void visit_file(const SourceFile& file, Input& input, DetectedFormat detected) override {
    if (detected.format == Format::mbox) {
      add_message(resolver_.resolve_mbox(file, input.peek(head_bytes)), get_location(file));
      return;
    }
    const LabelInfo file_info = resolver_.resolve_file(file);
    parse_file(file, input, detected, options_,
               [&](const Record& record) { add_record(file, file_info, record); });
  }

  void visit_record(const SourceFile& file, const Record& record) override {
    add_record(file, resolver_.resolve_file(file), record);
  }

 private:
  void add_record(const SourceFile& file, const LabelInfo& file_info, const Record& record) {
    if (record.error_code == ErrorCode::unsupported_format && !result_.unsupported_error) {
      result_.unsupported_error = std::make_exception_ptr(
          make_input_error(file.path, record.error_code, "is " + record.error));
    }
    const auto info = resolver_.resolve_record(file, file_info, record);
    if (info && (record.mail || !options_.attached)) {
      add_message(*info, get_location(file, record.unit, record.number));
    } else {
      result_.has_skipped_items = true;
    }
  }

  void add_message(const LabelInfo& info, const Location& location) {
    result_.has_messages = true;
    result_.labels.add_message(info, location);
  }

  LabelResolver& resolver_;
  const Options& options_;
  PrescanResult& result_;
};

PrescanResult run_prescan(SourceWalker& walker, LabelResolver& resolver, const Options& options) {
  PrescanResult result;
  Prescanner prescanner(resolver, options, result);
  try {
    walker.walk_source(prescanner);
  } catch (const Error& error) {
    if (error.get_code() != ErrorCode::truncated_input) throw;
    result.truncation_error = std::current_exception();
  }
  return result;
}

}  // namespace

bool prescan_source(SourceWalker& walker, LabelResolver& resolver, const Options& options) {
  const std::optional<Label> requested_label = resolver.get_requested_label();
  const bool is_training = options.purpose == Purpose::train;
  const auto& index_entries = resolver.get_index().get_entries();

  PrescanResult result = run_prescan(walker, resolver, options);
  if (!std::ranges::all_of(index_entries, &Index::Entry::is_on_disk)) {
    // An index in an archive may follow its messages, whose labels were then not yet known.
    if (!requested_label) return true;
    result = run_prescan(walker, resolver, options);
  }
  // The labels may be in the missing part, so missing_label would be the wrong error.
  if (result.truncation_error && is_training && !requested_label && !result.labels.has_labels()) {
    std::rethrow_exception(result.truncation_error);
  }
  if (!result.has_messages && result.unsupported_error) {
    std::rethrow_exception(result.unsupported_error);
  }
  if (result.has_messages && is_training) {
    result.labels.check_labels(requested_label, walker.get_path());
  }
  return result.has_messages || result.has_skipped_items || result.truncation_error ||
         !index_entries.empty();
}

}  // namespace hamlet::corpus
