#include "server/http/body.hpp"

#include <algorithm>
#include <variant>

#include "classifier/limits.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/corpus/form_parts.hpp"
#include "server/corpus/format_detection.hpp"
#include "server/http/problem.hpp"

namespace hamlet::http {
namespace {

std::size_t get_max_body_bytes(const RequestHead& head, BodyKind kind,
                               std::size_t max_upload_bytes) {
  if (kind == BodyKind::none) return net::Buffer::quota_exempt_bytes;
  if (kind == BodyKind::mail) return max_upload_bytes;
  return kind == BodyKind::message || is_one_message(head.content_type) ? max_message_bytes
                                                                        : max_upload_bytes;
}

bool is_compressed_or_archive(std::string_view file) {
  constexpr std::size_t signature_bytes = 512;
  const corpus::Format format =
      corpus::detect_format(file.substr(0, signature_bytes), {}, {}).format;
  return format == corpus::Format::gzip || format == corpus::Format::compressed ||
         format == corpus::Format::archive;
}

}  // namespace

bool is_one_message(std::string_view content_type) {
  return ascii::equals(ascii::trim(ascii::take_until(content_type, ';')), "message/rfc822");
}

bool is_small_body(const corpus::Source& body) {
  if (is_one_message(body.content_type)) return true;
  const auto* bytes = std::get_if<std::string_view>(&body.bytes);
  if (bytes == nullptr) return false;
  if (!ascii::starts_with(body.content_type, "multipart/form-data")) {
    return !is_compressed_or_archive(*bytes);
  }
  return std::ranges::none_of(
      corpus::parse_form_parts(corpus::Bytes::from_memory(*bytes), body.content_type),
      [&](const corpus::FormPart& part) {
        return is_compressed_or_archive(bytes->substr(part.bytes.offset, part.bytes.size));
      });
}

Body::Body(const RequestHead& head, BodyKind kind, std::size_t max_upload_bytes,
           net::BufferQuotas& quotas)
    : head_(head),
      kind_(kind),
      max_bytes_(get_max_body_bytes(head, kind, max_upload_bytes)),
      bytes_(quotas,
             {may_spool() ? net::Buffer::Sizes{}.max_memory_bytes : max_bytes_, max_bytes_}) {
  reserve(head.content_length.value_or(0));
}

void Body::append(std::string_view chunk) {
  reserve(chunk.size());
  bytes_.append(chunk);
}

bool Body::needs_disk(std::size_t bytes) {
  const std::size_t remaining = head_.content_length.value_or(max_bytes_) - bytes_.size();
  return may_spool() && !bytes_.reserve(std::min(bytes, remaining));
}

corpus::Source Body::get_source() {
  if (bytes_.size() == 0 && kind_ != BodyKind::none) {
    throw Error(ErrorCode::invalid_input,
                "The body is empty. Send one, as with curl --data-binary @FILE.");
  }
  if (kind_ == BodyKind::corpus && !is_in_memory()) {
    return {corpus::Source::OpenFile{bytes_.spill_to_file().get_descriptor()}, head_.content_type};
  }
  return {bytes_.view(), head_.content_type};
}

void Body::reserve(std::size_t bytes) {
  if (!bytes_.reserve(bytes) && !may_spool()) {
    throw Error(ErrorCode::busy, "The memory quota for large requests is exhausted.");
  }
  if (!bytes_.has_overflowed()) return;
  if (kind_ == BodyKind::none) throw Error(ErrorCode::too_large, "This route takes no body.");
  if (max_bytes_ == max_message_bytes) {
    throw Error(ErrorCode::too_large,
                format_text("A message may have at most {} MiB. /v1/filter passes a larger "
                            "one through unscored. A corpus goes to /v1/classify/batch or "
                            "/v1/train, and not as message/rfc822.",
                            max_message_bytes >> 20U));
  }
  throw Error(
      ErrorCode::too_large,
      format_text("An upload may have at most {} bytes. Compress or split it.", max_bytes_));
}

}  // namespace hamlet::http
