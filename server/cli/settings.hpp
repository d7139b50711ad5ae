#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/label.hpp"
#include "server/corpus/reader.hpp"
#include "server/serve.hpp"
#include "server/service/classifier.hpp"
#include "server/service/evaluation.hpp"
#include "server/training/retention.hpp"

namespace hamlet::cli {

/// A token, or the path of its file. Only a command that needs the token reads the file, because
/// a mail user may lack permission to read the other token's.
struct Secret {
  std::string value{};
  std::string file{};

  bool is_set() const { return !value.empty() || !file.empty(); }

  /// Returns "" if the token is not set. Throws ErrorCode::invalid_config.
  std::string read_value() const;
};

struct ClientSettings {
  std::string url{};  ///< If empty, commands open the database.
  std::string ca_file{};
  std::chrono::seconds timeout{60};  ///< For one request, or for inactivity during an upload.
};

/// The parsed options of a command, from all sources. An option that the command does not accept
/// keeps its default.
struct Settings {
  ServeSettings serve{};  ///< Every command uses its `store` and `classifier_config`.
  ClientSettings client{};
  Secret token{};
  Secret classify_token{};

  service::ClassifyOptions classify_options{};
  service::EvaluationRequest evaluation{};
  corpus::Options corpus_options{};
  PerLabel<std::vector<std::string>> paths{};
  std::vector<std::string> labelled_paths{};
  std::vector<Digest> ids{};
  training::Retention retention{};
  std::string user{};
  std::chrono::seconds since{};
  std::optional<Verdict> verdict{};
  std::size_t limit = 100;
  bool sorts_by_uncertainty = false;
  bool shows_daily_counts = false;
  bool is_holdout_evaluation = false;
  bool is_dry_run = false;
  bool prints_json = false;

  std::vector<std::string> operands{};
  std::set<std::string_view> command_line_options{};

  const service::ModelName& get_model() const { return classify_options.model; }
  bool is_on_command_line(std::string_view option) const {
    return command_line_options.contains(option);
  }
};

struct Invocation;

/// Takes each option from the command line, else the environment, else the config file. An invalid
/// value throws ErrorCode::invalid_argument from the first, and invalid_config from the others.
Settings load_settings(const Invocation& invocation);

}  // namespace hamlet::cli
