#include "server/corpus/format_detection.hpp"

#include <array>
#include <utility>

#include "classifier/mail/header.hpp"
#include "classifier/text/charset.hpp"
#include "server/corpus/bytes/archive.hpp"
#include "server/corpus/bytes/decode.hpp"
#include "server/corpus/labels/label_text.hpp"
#include "server/corpus/limits.hpp"
#include "server/corpus/mailboxes/mailbox.hpp"
#include "server/corpus/mailboxes/mbox.hpp"
#include "server/corpus/path.hpp"
#include "server/corpus/records/json.hpp"
#include "server/corpus/records/table.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

using namespace std::string_view_literals;

constexpr DetectedFormat outlook{
    Format::unsupported, "an Outlook data file: export it as mbox, with readpst or Thunderbird"};
constexpr DetectedFormat workbook{
    Format::unsupported, "a spreadsheet or an office document: export the sheet as CSV UTF-8"};
constexpr DetectedFormat legacy_office{
    Format::unsupported,
    "an Outlook .msg or Excel .xls file: export a message as .eml, with "
    "msgconvert, and a sheet as CSV UTF-8"};
constexpr DetectedFormat other_archive{
    Format::unsupported,
    "an archive that Hamlet does not read: extract it, or convert it to zip or tar"};
constexpr DetectedFormat database{Format::unsupported,
                                  "a database or Parquet file: export it as CSV or JSON Lines"};
constexpr DetectedFormat dbox{Format::unsupported,
                              "a Dovecot dbox file: export the mail with "
                              "doveadm backup -u USER maildir:DIRECTORY:LAYOUT=fs"};
constexpr DetectedFormat encrypted{
    Format::unsupported,
    "encrypted by Dovecot: export the mail with doveadm -o "
    "plugin/mail_crypt_save_version=0 backup -u USER maildir:DIRECTORY"};

struct Signature {
  std::string_view start;
  DetectedFormat detected;
};

constexpr auto signatures = std::to_array<Signature>({
    {"\x1F\x8B\x08", {Format::gzip}},
    {"\xFD\x37zXZ\0"sv, {Format::compressed}},
    {"\x28\xB5\x2F\xFD", {Format::compressed}},
    {"\x50\x2A\x4D\x18", {Format::compressed}},  // The skippable frame that starts pzstd's output.
    {"PK\x03\x04", {Format::archive}},
    {"PK\x05\x06", {Format::archive}},
    {"!BDN", outlook},
    {"\xD0\xCF\x11\xE0", legacy_office},
    {"7z\xBC\xAF", other_archive},
    {"Rar!\x1A", other_archive},
    {"\x04\x22\x4D\x18", other_archive},
    {"PAR1\x15", database},
    {"SQLite format 3\0"sv, database},
    {dovecot_lz4_magic, {Format::dovecot_lz4}},
    {"2 M1e C", dbox},
    {"CRYPTED\x03\x07", encrypted},
    {"%PDF-", {Format::not_mail}},
    {"\x89PNG", {Format::not_mail}},
    {"\xFF\xD8\xFF", {Format::not_mail}},
    {"GIF89a", {Format::not_mail}},
});

bool is_discovered(const SourceFile& file) { return file.selection == Selection::discovered; }

/// Returns the name whose extension suggests the format of `file`.
std::string_view get_hint_name(const SourceFile& file) {
  const bool is_csv = is_one_of(file.media_type, {"text/csv", "text/tab-separated-values"});
  return is_csv ? ".csv" : file.content_name;
}

/// Whether `head` starts RTF, PostScript, iCalendar, vCard, Mork (Thunderbird), SVG or other XML.
bool is_document(std::string_view head) {
  head = ascii::trim(strip_bom(head));
  return has_any_prefix(
             head, {"{\\rtf", "%!ps", "begin:vcalendar", "begin:vcard", "// <!-- <mdb:mork"}) ||
         (head.starts_with('<') && (head.starts_with("<?xml") || head.contains("<svg")) &&
          !head.contains("<html"));
}

std::string_view get_tail(std::string_view bytes, std::size_t offset) {
  return bytes.substr(std::min(offset, bytes.size()));
}

std::optional<DetectedFormat> detect_by_signature(std::string_view head) {
  constexpr std::size_t zip_name_offset = 30;
  constexpr std::size_t tar_magic_offset = 257;
  if (head.starts_with("PK\x03\x04") &&
      has_any_prefix(get_tail(head, zip_name_offset),
                     {"[content_types]", "_rels/", "docprops/", "xl/", "mimetype"})) {
    return workbook;
  }
  for (const Signature& signature : signatures) {
    if (head.starts_with(signature.start)) return signature.detected;
  }
  if (head.starts_with("BZh") && get_tail(head, 4).starts_with("1AY&SY")) {
    return DetectedFormat{Format::compressed};
  }
  if (has_any_prefix(get_tail(head, tar_magic_offset), {"ustar\0"sv, "ustar  \0"sv})) {
    return DetectedFormat{Format::archive};
  }
  return is_document(head) ? std::optional(DetectedFormat{Format::not_mail}) : std::nullopt;
}

bool is_table_extension(std::string_view extension) {
  return is_one_of(extension, {"csv", "tsv", "tab"});
}
bool is_json_extension(std::string_view extension) {
  return is_one_of(extension, {"json", "jsonl", "ndjson"});
}

/// One byte in nine of compressed data is a control character, and almost none of text.
bool is_binary(std::string_view head) {
  const std::size_t control_count = std::ranges::count_if(head, [](char c) {
    return static_cast<unsigned char>(c) < ' ' && !ascii::is_space(c) && c != '\x1B';
  });
  return control_count > 8 && control_count > head.size() / 16;
}

/// Whether the first line that resembles a mail header field is in a table cell: below the table's
/// header row, or inside quotation marks.
bool has_fields_in_cells(std::string_view head, const Options& options) {
  std::string_view rest = head;
  while (!rest.empty() && !is_mail(rest)) ascii::take_until(rest, '\n');
  const std::string_view preamble = head.substr(0, head.size() - rest.size());
  if (std::ranges::count(preamble, '"') % 2 == 1) return true;
  const std::uint64_t header_line = find_table_layout(strip_bom(head), options).columns.header_line;
  return header_line > 0 && std::cmp_less_equal(header_line, std::ranges::count(preamble, '\n'));
}

bool is_table(std::string_view head, const SourceFile& file, const Options& options) {
  const bool is_declared = is_table_extension(get_extension(get_hint_name(file))) ||
                           !options.text_column.empty() || !options.label_column.empty();
  if (is_declared && !is_discovered(file)) return true;
  std::string buffer;
  const std::string_view text = to_utf8(strip_bom(head), options.charset, buffer);
  const Evidence min_evidence =
      is_discovered(file) && !is_declared ? Evidence::labels : Evidence::header;
  return find_table_layout(text, options).columns.evidence >= min_evidence;
}

bool is_json(std::string_view head, const SourceFile& file, const Options& options) {
  const bool is_declared = is_json_extension(get_extension(get_hint_name(file)));
  if (is_discovered(file)) return is_declared && has_json_text_member(head, options);
  if (is_declared || is_json_start(head)) return true;
  // After a comment or a Markdown fence it is invalid JSON, which must not be trained as one text.
  const bool is_commented = has_any_prefix(ascii::take_until(head, '\n'), {"//", "/*", "#", "```"});
  return is_commented && options.purpose == Purpose::train && is_json_start(head) &&
         has_json_text_member(head, options);
}

/// Whether `head` starts with two delimited rows. In an unknown charset, nothing else identifies a
/// table whose columns have names such as 件名 and 本文.
bool has_delimited_start(std::string_view head) {
  const std::array lines{ascii::take_until(head, '\n'), ascii::take_until(head, '\n')};
  return std::ranges::any_of(",;\t"sv, [&](char separator) {
    const auto header_count = std::ranges::count(lines[0], separator);
    return header_count > 0 && !ascii::trim(lines[0]).ends_with(separator) &&
           std::ranges::count(lines[1], separator) >= header_count;
  });
}

/// Whether `path` is like spam/12.txt. The name of a file of notes would not end in a digit.
bool is_numbered_sample(std::string_view path) {
  const std::string_view stem = path.substr(0, path.rfind('.'));
  return get_extension(path) == "txt" && !stem.empty() && ascii::is_digit(stem.back()) &&
         find_label_in_name(get_base_name(get_parent(path)));
}

Format detect_text_format(std::string_view head, const SourceFile& file, const Options& options) {
  const std::string extension = get_extension(get_hint_name(file));
  const std::string_view start = ascii::trim(strip_bom(head));
  if (start.empty() && head.size() < head_bytes) return Format::empty;
  if (is_mbox_start(head)) return Format::mbox;
  if (!is_mail(start) && !is_mail(head, HeaderEvidence::any_field) && is_binary(head))
    return Format::not_mail;
  if (extension == "eml") return Format::mail;
  if (is_mail(start) && !is_table_extension(extension)) return Format::mail;
  if (is_json(head, file, options)) return Format::json;
  const bool has_header =
      is_mail(head, is_discovered(file) ? HeaderEvidence::two_fields : HeaderEvidence::any_field);
  if (!is_table_extension(extension) && is_mail(head, HeaderEvidence::two_fields) &&
      !has_fields_in_cells(head, options)) {
    return Format::mail;
  }
  if (is_binary(head)) return has_header ? Format::mail : Format::not_mail;
  if (is_table(head, file, options)) return Format::table;
  if (has_header) return Format::mail;
  if (is_discovered(file))
    return is_numbered_sample(get_hint_name(file)) ? Format::text_or_mail : Format::not_mail;
  const bool must_be_valid = extension == "txt" || !options.charset.empty() ||
                             (options.purpose == Purpose::train && has_delimited_start(head));
  return must_be_valid ? Format::text : Format::text_or_mail;
}

DetectedFormat detect_undeclared_format(std::string_view head, const SourceFile& file,
                                        const Options& options) {
  const std::optional<DetectedFormat> by_signature =
      is_mail(head) ? std::nullopt : detect_by_signature(head);
  if (is_message_by_name(file)) {
    if (by_signature)
      return by_signature->format == Format::archive ? DetectedFormat{Format::not_mail}
                                                     : *by_signature;
    if (!has_utf16_bom(head) && !is_mail(head, HeaderEvidence::any_field) && is_binary(head)) {
      return {Format::not_mail};
    }
    return {head.empty() ? Format::empty : Format::mail};
  }
  const std::string extension = get_extension(get_hint_name(file));
  if (is_one_of(extension, {"pst", "ost", "olm"})) return outlook;
  if (is_one_of(extension, {"xlsx", "xlsm", "ods", "numbers"})) return workbook;
  if (by_signature) return *by_signature;
  if (has_utf16_bom(head)) return {Format::utf16};
  return {detect_text_format(head, file, options)};
}

}  // namespace

bool is_auxiliary_file(std::string_view path) {
  const std::string_view name = get_base_name(path);
  if (name.starts_with("._") || path.contains("__MACOSX/")) return true;
  if (is_one_of(get_extension(name), {"eml", "emlx", "mbox"})) return false;
  if (is_in_maildir_tmp(path)) return true;
  return get_extension(name) == "msf" ||
         is_one_of(name, {".ds_store", "thumbs.db", "desktop.ini", "subscriptions", "cmds"}) ||
         is_one_of(name.substr(0, name.find('.')), {"readme", "license", "licence", "copying"}) ||
         has_any_prefix(name, {"dovecot.index", "dovecot.list", "dovecot-uid", "dovecot-key"});
}

bool is_message_by_name(const SourceFile& file) {
  const std::string extension = get_extension(get_hint_name(file));
  if (extension == "mbox") return false;
  if (file.is_indexed) return true;
  if (!is_discovered(file) || is_table_extension(extension) || is_json_extension(extension))
    return false;
  return is_one_of(extension, {"eml", "emlx"}) ||
         (is_in_maildir(get_hint_name(file)) && !is_one_of(extension, {"zip", "tar", "tgz", "gz"}));
}

std::optional<Format> get_declared_format(const SourceFile& file) {
  const std::string_view type = file.media_type;
  if (type == "message/rfc822") return Format::mail;
  if (type == "text/plain") return Format::text;
  if (is_one_of(type, {"application/json", "application/x-ndjson", "application/jsonl"})) {
    return Format::json;
  }
  return std::nullopt;
}

DetectedFormat detect_format(std::string_view head, const SourceFile& file,
                             const Options& options) {
  const std::optional<Format> declared = get_declared_format(file);
  if (declared && !head.empty()) return {*declared};
  const DetectedFormat detected = detect_undeclared_format(head, file, options);
  // A message can be scored however malformed it is.
  const bool accepts_anything = file.selection == Selection::sole &&
                                options.purpose == Purpose::classify && !options.mail_only;
  if (detected.format == Format::not_mail && accepts_anything) return {Format::mail};
  return detected;
}

}  // namespace hamlet::corpus
