#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/http/route.hpp"

/// Parsing and serialization of HTTP/1.1.
namespace hamlet::http {

/// The limit on the request line plus the header fields.
inline constexpr std::size_t max_head_bytes = 32 * 1024;

/// The parts of a request head that Hamlet uses. An absent field is empty.
struct RequestHead {
  std::string method;
  std::string target;
  std::string authorization;
  std::string password;  ///< As rspamd's clients send it.
  std::string content_type;
  std::string content_coding;
  std::string host;
  std::string origin;
  std::string fetch_site;                       ///< Sec-Fetch-Site.
  std::optional<std::uint64_t> content_length;  ///< nullopt if the body is chunked.
  bool expects_continue = false;
  bool keep_alive = false;
  bool is_http_1_0 = false;
};

/// An incremental parser for the requests of one connection. Not thread-safe.
class RequestParser {
 public:
  struct Step {
    std::size_t consumed = 0;  ///< 0 if more input is needed.
    std::string_view body;     ///< A chunk of the body, as a view of the input.
  };

  RequestParser();
  ~RequestParser();

  void start_request();

  /// Parses the head or one chunk of the body from the start of `input`. Throws protocol_error,
  /// headers_too_large or unsupported_transfer_encoding.
  Step parse(std::string_view input);

  bool has_head() const;
  bool is_done() const;
  const RequestHead& get_head() const;

 private:
  class Parser;
  std::unique_ptr<std::optional<Parser>> parser_;
};

struct Framing {
  /// If nullopt, the body is chunked or, in HTTP/1.0, ends when the connection closes.
  std::optional<std::size_t> content_length;
  bool keep_alive = false;
  bool is_http_1_0 = false;
};

/// Returns the status line and the header, including the terminating empty line.
std::string format_reply_head(const Reply& reply, const Framing& framing);

std::string_view get_reason_phrase(int status);

}  // namespace hamlet::http
