#include "server/corpus/emitter.hpp"

#include <utility>

#include "classifier/huge_pages.hpp"
#include "classifier/mail/attached.hpp"
#include "server/corpus/file_parser.hpp"
#include "server/corpus/labels/label_policy.hpp"
#include "server/corpus/limits.hpp"

namespace hamlet::corpus {
namespace {

constexpr const char* no_attachment_cause = "no message is attached to it";

std::string convert_to_mail(const Record& record) {
  if (!record.mail) return compose_message(record.fields);
  std::string mail;
  reserve_with_huge_pages(mail, record.mail->size());
  mail.assign(*record.mail);
  return mail;
}

class Emitter final : public FileVisitor {
 public:
  Emitter(LabelResolver& resolver, const Options& options, const Visitor& visitor)
      : resolver_(resolver), options_(options), visitor_(visitor) {}

  void visit_file(const SourceFile& file, Input& input, DetectedFormat detected) override {
    const LabelInfo file_info = detected.format == Format::mbox
                                    ? resolver_.resolve_mbox(file, input.peek(head_bytes))
                                    : resolver_.resolve_file(file);
    parse_file(file, input, detected, options_,
               [&](const Record& record) { emit_record(file, file_info, record); });
  }

  void visit_record(const SourceFile& file, const Record& record) override {
    emit_record(file, resolver_.resolve_file(file), record);
  }

 private:
  /// Returns the label information of `record`, or the cause for skipping it.
  std::expected<LabelInfo, std::string> filter_record(const SourceFile& file,
                                                      const LabelInfo& file_info,
                                                      const Record& record) const {
    auto info = resolver_.resolve_record(file, file_info, record);
    if (!info) return info;
    if (options_.attached && !record.mail) return std::unexpected(no_attachment_cause);
    if (options_.purpose == Purpose::train) {
      const std::string_view cause = find_exclusion_cause(*info, resolver_.get_requested_label());
      if (!cause.empty()) return std::unexpected(std::string(cause));
    }
    return info;
  }

  void emit_record(const SourceFile& file, const LabelInfo& file_info, const Record& record) const {
    Location location = get_location(file, record.unit, record.number);
    auto info = filter_record(file, file_info, record);
    if (!info) {
      visitor_.skipped({std::move(location), std::move(info.error())});
      return;
    }
    const std::optional<Label> label = info->label ? info->label : resolver_.get_requested_label();
    const std::optional<std::size_t> index_position =
        record.unit == Location::Unit::file ? info->index_position : std::nullopt;
    if (!options_.attached) {
      visitor_.message({convert_to_mail(record), label, std::move(location), index_position});
      return;
    }
    std::vector<std::string> attachments = extract_attached_messages(*record.mail);
    if (attachments.empty()) visitor_.skipped({location, no_attachment_cause});
    location.attachment = 0;
    for (std::string& mail : attachments) {
      ++location.attachment;
      visitor_.message({std::move(mail), label, location, index_position});
    }
  }

  LabelResolver& resolver_;
  const Options& options_;
  const Visitor& visitor_;
};

}  // namespace

void emit_messages(SourceWalker& walker, LabelResolver& resolver, const Options& options,
                   const Visitor& visitor) {
  Emitter emitter(resolver, options, visitor);
  walker.walk_source(emitter);
  for (const Index::Entry& entry : resolver.get_index().get_entries()) {
    if (entry.was_found) continue;
    visitor.skipped({get_location({.path = entry.path}), "listed in the index, but missing"});
  }
}

}  // namespace hamlet::corpus
