#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <nlohmann/json.hpp>

#include "classifier/text/format.hpp"
#include "server/cli/backend.hpp"
#include "server/cli/http_client.hpp"
#include "server/cli/terminal.hpp"
#include "server/cli/upload.hpp"
#include "server/service/json.hpp"

namespace hamlet::cli {
namespace {

using service::from_json;

/// The part of the progress bar that shows reading the corpus. The rest shows the server's work.
constexpr double reading_fraction = 0.2;

std::string read_token(const Settings& settings, AccessMode mode) {
  const bool uses_classify_token = mode == AccessMode::classify && settings.classify_token.is_set();
  return (uses_classify_token ? settings.classify_token : settings.token).read_value();
}

Parameters get_classify_parameters(const service::ClassifyOptions& options) {
  Parameters parameters{{"model", options.model.str()}};
  if (options.prior) parameters["prior"] = format_text("{}", *options.prior);
  if (options.scoring == ScoringMode::textbook) parameters["scoring"] = "textbook";
  if (const auto count = options.explain) {
    parameters["explain"] = *count == service::explain_all ? "all" : std::to_string(*count);
  }
  return parameters;
}

/// Returns `message` from its first empty line on, which filtering does not modify.
std::string_view get_body(std::string_view message) {
  const std::size_t start = std::min(message.find("\n\n"), message.find("\n\r\n"));
  return start == std::string_view::npos ? "" : message.substr(start);
}

/// Reads corpora in this process, so that directories work and locations match those of --db.
class RemoteBackend : public Backend {
 public:
  RemoteBackend(const Settings& settings, AccessMode mode)
      : settings_(settings), client_(settings.client, read_token(settings, mode)) {}

  std::string send_request(const Request& request) override {
    return client_.send_request(request);
  }

  void classify_messages(Sources sources, const service::VerdictVisitor& visitor) override {
    Request request{"POST", "/v1/classify", get_classify_parameters(settings_.classify_options)};
    // Only the first message on standard input is traffic, as from a delivery pipeline.
    bool is_traffic = settings_.operands.empty();
    const auto classify_message = [&](const corpus::Message& message) {
      if (!std::exchange(is_traffic, false)) request.parameters["dry_run"] = "true";
      request.body = message.mail;
      visitor.classified(message.location, message.label,
                         from_json<service::Classification>(send_request(request)));
    };
    corpus::read_messages(sources, settings_.corpus_options,
                          {classify_message, visitor.skipped, visitor.progress});
  }

  void filter_message(std::string_view message, const service::Sink& sink) override {
    if (service::is_oversized(message)) {
      service::add_verdict(message, std::nullopt, sink);
      return;
    }
    const std::string reply = send_request(
        {"POST", "/v1/filter", get_classify_parameters(settings_.classify_options), message});
    // The reply is delivered instead of `message`, so reject one from any other kind of server.
    if (!reply.contains("X-Spam-Status: ") || !reply.ends_with(get_body(message))) {
      service::reject_reply();
    }
    sink(reply);
  }

  TrainingReport train_model(TrainingAction action, Sources sources) override {
    TrainingReport report{
        .action = action, .model = settings_.get_model().str(), .dry_run = settings_.is_dry_run};
    Upload upload;
    std::optional<corpus::Message> only_message;
    const auto add_message = [&](corpus::Message&& message) {
      if (action == TrainingAction::forget) message.label.reset();
      upload.add_message(message);
      only_message = upload.size() == 1 ? std::optional(std::move(message)) : std::nullopt;
    };
    corpus::Options options = settings_.corpus_options;
    if (action == TrainingAction::learn) options.purpose = corpus::Purpose::train;
    std::optional<Error> input_error;
    try {
      corpus::read_messages(
          sources, options,
          {add_message, [&](const corpus::Skipped& skipped) { report.add_skipped(skipped); },
           [](double fraction) { show_progress(fraction * reading_fraction); }});
    } catch (const Error& error) {
      if (upload.size() == 0 || !corpus::is_input_error(error.get_code())) throw;
      input_error = error;
    }

    Request request{"POST", action == TrainingAction::learn ? "/v1/train" : "/v1/forget",
                    get_training_parameters(settings_)};
    request.parameters["source"] = join_paths(sources);
    if (settings_.is_dry_run) request.parameters["dry_run"] = "true";
    if (only_message) {
      merge_report(report, send_message(request, *only_message));
    } else if (upload.size() > 0) {
      merge_report(report, send_corpus(request, upload.finish_archive()));
    }
    if (input_error) throw training::make_partial_training_error(*input_error, report);
    return report;
  }

 private:
  /// Unlike an archive, a single message is not queued behind other clients' corpora.
  TrainingReport send_message(Request request, const corpus::Message& message) {
    if (message.label) append_text(request.path, "/{}", get_name(*message.label));
    request.body = message.mail;
    return from_json<TrainingReport>(send_request(request));
  }

  TrainingReport send_corpus(Request request, std::string_view archive) {
    request.parameters["progress"] = "true";
    request.body = archive;
    service::TrainingProgress progress;
    std::optional<TrainingReport> report;
    const auto handle_line = [&](std::string_view line) {
      const auto json = nlohmann::json::parse(line, nullptr, false);
      if (json.contains("status") && json["status"].is_number()) {
        throw parse_problem(json["status"], line);
      }
      if (json.contains("progress")) {
        progress = from_json<service::TrainingProgress>(line);
        show_progress(std::lerp(reading_fraction, 1.0, progress.fraction_read));
      } else {
        report = from_json<TrainingReport>(line);
      }
    };
    try {
      client_.upload_corpus(request, handle_line);
    } catch (const Error& error) {
      if (error.get_code() != ErrorCode::server_unavailable) throw;
      throw Error(error.get_code(),
                  format_text("{} Messages processed before the failure: at least {}. It is safe "
                              "to run this command again.",
                              error.what(), progress.report.count_messages()));
    }
    if (!report) service::reject_reply();
    return *report;
  }

  const Settings& settings_;
  HttpClient client_;
};

}  // namespace

std::unique_ptr<Backend> open_remote_backend(const Settings& settings, AccessMode mode) {
  if (settings.is_on_command_line("spam-cutoff") || settings.is_on_command_line("ham-cutoff")) {
    throw Error(ErrorCode::invalid_argument,
                "A server uses its own cut-offs. Set them there, or use --db.");
  }
  if (settings.is_on_command_line("provisional")) {
    throw Error(ErrorCode::invalid_argument,
                "A server uses its own --provisional. Set it there, or use --db.");
  }
  return std::make_unique<RemoteBackend>(settings, mode);
}

}  // namespace hamlet::cli
