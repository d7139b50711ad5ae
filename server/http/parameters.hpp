#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/http/route.hpp"
#include "server/training/pipeline.hpp"

/// Query parameters that several routes share.
namespace hamlet::http {

inline constexpr std::string_view json_lines = "application/x-ndjson";

inline service::ModelName parse_model(const Request& request) {
  const std::optional<std::string_view> name = request.query.get_text("model");
  return name ? service::ModelName(*name) : service::ModelName();
}

/// `protocol` overrides the request's own.
inline training::TrainingOptions parse_training_options(const Request& request,
                                                        std::string_view protocol = {}) {
  return {parse_model(request),
          {std::string(protocol.empty() ? request.client_protocol : protocol),
           std::string(request.query.get_text("user").value_or("")),
           std::string(request.query.get_text("source").value_or(""))}};
}

/// Returns `names` plus the parameters that parse_reader_options() reads on every route.
inline std::vector<std::string_view> add_reader_parameters(std::vector<std::string_view> names) {
  names.insert(names.end(),
               {"charset", "label_column", "text_column", "subject_column", "attached"});
  return names;
}

inline corpus::Options parse_reader_options(const Request& request) {
  const auto get_text = [&](std::string_view name) {
    return std::string(request.query.get_text(name).value_or(""));
  };
  return {.charset = get_text("charset"),
          .label_column = get_text("label_column"),
          .text_column = get_text("text_column"),
          .subject_column = get_text("subject_column"),
          .attached = request.query.get_flag("attached"),
          .mail_only = request.query.get_flag("mail_only")};
}

/// Returns a Route::select_pool that always selects `pool`.
inline auto make_pool_selector(net::PoolId pool) {
  return [pool](const Request& /*request*/) { return std::optional(pool); };
}

}  // namespace hamlet::http
