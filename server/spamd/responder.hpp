#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "server/net/buffer.hpp"
#include "server/net/pool_id.hpp"
#include "server/service/classifier.hpp"
#include "server/spamd/request.hpp"
#include "server/spamd/settings.hpp"
#include "server/training/trainer.hpp"

namespace hamlet::spamd {

/// Up to this size, a message that is too large to score is still returned. spamc delivers a larger
/// one without contacting the server.
inline constexpr std::size_t max_returned_bytes = 256 * 1024 * 1024;

/// Returns the buffer sizes for the message of `request`. The buffer spills to disk when memory is
/// short, because a rejected client delivers the mail unfiltered or fails.
net::Buffer::Sizes get_buffer_sizes(const Request& request);

/// Executes the commands that carry a message. It does no network I/O. Thread-safe.
class Responder {
 public:
  Responder(const Settings& settings, const service::Classifier& classifier,
            const training::Trainer& trainer);

  /// Returns the worker pool for respond(), or nullopt if it may run on the event loop.
  std::optional<net::PoolId> select_pool(const Request& request, std::size_t body_bytes) const;

  /// Returns the head of the reply and fills `reply_body`. Throws Error or std::system_error.
  std::string respond(const Request& request, net::Buffer& body, net::BufferQuotas& quotas,
                      net::Buffer& reply_body) const;

 private:
  std::string handle_classify(const Request& request, net::Buffer& message,
                              net::Buffer& reply_body) const;
  std::string handle_tell(const Request& request, net::Buffer& message) const;

  /// Returns nullopt if personal models are enabled and the User header is not a valid model name.
  std::optional<service::ModelName> find_model(const Request& request) const;
  service::ClassifyOptions make_classify_options(const Request& request) const;

  bool allows_tell_;
  bool has_user_models_;
  const service::Classifier& classifier_;
  const training::Trainer& trainer_;
};

}  // namespace hamlet::spamd
