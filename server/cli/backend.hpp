#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "server/cli/request.hpp"
#include "server/cli/settings.hpp"
#include "server/cli/sources.hpp"
#include "server/service/classifier.hpp"
#include "server/service/filter.hpp"
#include "server/training/trainer.hpp"

namespace hamlet::cli {

using training::TrainingReport;
using TrainingAction = TrainingReport::Action;

/// The HTTP API, in this process (--db) or on a server (--server), with the same results. The
/// Settings that it was opened with must outlive it. Not thread-safe.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Runs the route for `request`, and returns the body of its reply.
  virtual std::string send_request(const Request& request) = 0;

  // These take mail, which --db reads directly: a request would have to copy or spool it, and can
  // hold neither paths nor several labelled sources.

  virtual void classify_messages(Sources sources, const service::VerdictVisitor& visitor) = 0;
  virtual void filter_message(std::string_view message, const service::Sink& sink) = 0;

  /// If a corpus cannot be read to its end, the details of the Error are the report so far.
  virtual TrainingReport train_model(TrainingAction action, Sources sources) = 0;
};

enum class AccessMode : std::uint8_t {
  classify,  ///< The classify-only token is sufficient.
  manage,
  train,  ///< The only mode that creates a database.
};

std::unique_ptr<Backend> open_local_backend(const Settings& settings, AccessMode mode);
std::unique_ptr<Backend> open_remote_backend(const Settings& settings, AccessMode mode);

inline std::unique_ptr<Backend> open_backend(const Settings& settings, AccessMode mode) {
  return settings.client.url.empty() ? open_local_backend(settings, mode)
                                     : open_remote_backend(settings, mode);
}

/// Returns --user. For the shared model, it defaults to the login name.
std::string get_training_user(const Settings& settings);

/// Returns the `model` and `user` of a request that modifies a model.
Parameters get_training_parameters(const Settings& settings);

/// Adds the counts of `report` to `total`.
void merge_report(TrainingReport& total, const TrainingReport& report);

}  // namespace hamlet::cli
