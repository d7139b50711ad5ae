#include "server/service/json.hpp"

#include <algorithm>
#include <ranges>

#include "server/service/json_codec.hpp"
#include "storage/error.hpp"

namespace hamlet::service {

using training::TrainingReport;
using training::UndoReport;

namespace codec {

// Types that the command line also reads.

void map_members(auto& json, MaybeConst<PerLabel<std::int64_t>> auto& counts) {
  json.map("spam", counts.spam);
  json.map("ham", counts.ham);
}

void map_members(auto& json, MaybeConst<Cutoffs> auto& cutoffs) {
  json.map("spam", cutoffs.spam);
  json.map("ham", cutoffs.ham);
}

void map_members(auto& json, MaybeConst<Explanation::Term> auto& term) {
  json.map("token", term.token);
  json.map("spam", term.counts.spam);
  json.map("ham", term.counts.ham);
  json.map("weight", term.weight);
}

void map_members(auto& json, MaybeConst<decltype(Explanation::kinds)> auto& weights) {
  for (auto&& [kind, weight] : std::views::zip(evidence_kinds, weights)) json.map(kind, weight);
}

void map_members(auto& json, MaybeConst<Explanation> auto& explanation, auto& cutoffs) {
  json.map("prior", explanation.prior);
  json.map("baseline", explanation.intercept);
  json.map("other", explanation.other);
  json.map("tokens", explanation.tokens);
  json.map("kinds", explanation.kinds);
  json.map("from", explanation.from);
  json.map("subject", explanation.subject);
  json.map("cutoffs", cutoffs);
  json.map("learned", explanation.learned);
}

void map_members(auto& json, MaybeConst<SenderRule> auto& rule) {
  json.map("sender", rule.sender);
  json.map("model", rule.model);
  json.map_optional("verdict", rule.verdict);
}

void map_members(auto& json, MaybeConst<Classification> auto& result) {
  json.map("verdict", result.verdict);
  json.map_shortest("probability", result.posterior.probability);
  json.map_shortest("log_odds", result.posterior.log_odds);
  json.map_shortest("prior", result.prior);
  json.map("ready", result.is_ready());
  json.map("model", result.model);
  json.map("id", result.id);
  json.map_if(!result.is_ready(), "needs", result.needs);
  json.map_optional("reason", result.reason);
  json.map_optional("rule", result.rule);
  json.map_if(!result.limits.empty(), "limits", result.limits);
  json.map_optional("explanation", result.explanation, result.cutoffs);
}

void map_members(auto& json, MaybeConst<corpus::Skipped> auto& skipped) {
  json.map("place", skipped.location);
  json.map("cause", skipped.cause);
}

void map_members(auto& json, MaybeConst<Warning> auto& warning) {
  json.map("kind", warning.kind);
  json.map("detail", warning.detail);
}

void map_counts(auto& json, MaybeConst<TrainingReport> auto& report) {
  const bool is_forgetting = report.action == TrainingReport::Action::forget;
  json.map_if(is_forgetting, "forgotten", report.forgotten);
  json.map_if(is_forgetting, "unknown", report.unknown);
  json.map_if(!is_forgetting, "learned", report.learned);
  json.map_if(!is_forgetting, "relabelled", report.relabelled);
  json.map_if(!is_forgetting, "duplicates", report.duplicates);
  json.map("skipped", report.skipped);
}

void map_members(auto& json, MaybeConst<TrainingReport> auto& report) {
  map_counts(json, report);
  json.map("problems", report.problems);
  json.map("warnings", report.warnings);
  json.map("model", report.model);
  json.map_optional("id", report.id);
  json.map_optional("training", report.training_id);
  json.map_if(report.dry_run, "dry_run", report.dry_run);
}

void map_members(auto& json, MaybeConst<TrainingProgress> auto& progress) {
  json.map("progress", progress.fraction_read);
  map_counts(json, progress.report);
}

// Types that are only written.

void map_members(Writer& json, const PerLabel<double>& shares) {
  json.map("spam", shares.spam);
  json.map("ham", shares.ham);
}

void map_members(Writer& json, const ModelReport& report) {
  json.map("model", report.name);
  json.map("messages", report.messages);
  json.map("provisional", report.pseudo_labels);
  json.map("label_noise", report.label_noise);
  json.map("tokens", report.tokens);
  json.map("ready", report.is_ready());
  json.map("warnings", report.warnings);
  json.map_if(!report.is_ready(), "needs", report.needs);
}

void map_members(Writer& json, const Rate& rate) {
  json.map("count", rate.count);
  json.map("total", rate.total);
  json.map("share", rate.share);
  json.map("low", rate.low);
  json.map("high", rate.high);
}

void map_members(Writer& json, const HistogramBin& bin) {
  json.map("from", bin.from);
  json.map("to", bin.to);
  map_members(json, bin.messages);
}

void map_members(Writer& json, const RocPoint& point) {
  json.map("cutoff", point.cutoff);
  json.map("log_odds", point.log_odds);
  json.map("ham_lost", point.false_positive_rate);
  json.map("spam_missed", point.false_negative_rate);
}

void map_members(Writer& json, const RocPoint& point, double max_false_positive_rate) {
  json.map("allowed", max_false_positive_rate);
  map_members(json, point);
}

void map_members(Writer& json, const Precision& precision) {
  json.map("base_rate", precision.base_rate);
  json.map("right", precision.precision);
  json.map("at_worst", precision.lower_bound);
}

void map_members(Writer& json, const MislabelCandidate& candidate) {
  json.map("id", candidate.id);
  json.map("message_id", candidate.message_id);
  json.map("label", candidate.label);
  json.map("probability", candidate.posterior.probability);
  json.map("log_odds", candidate.posterior.log_odds);
  json.map("place", candidate.location);
  json.map("date", candidate.date);
}

void map_members(Writer& json, const EvaluationReport& report) {
  const Evaluation& evaluation = report.evaluation;
  json.map("model", report.model);
  json.map("messages", report.messages);
  json.map("warnings", report.warnings);
  json.map("prior", report.prior);
  json.map("cutoffs", report.cutoffs);
  json.map("roca_error", evaluation.roca_error);
  json.map("calibration_error", evaluation.calibration_error);
  json.map("ham_lost", evaluation.false_positive_rate);
  json.map("spam_missed", evaluation.false_negative_rate);
  json.map("unsure", evaluation.unsure);
  json.map("cutoff_for_ham_lost", report.recommended_cutoff, report.max_false_positive_rate);
  json.map("precision", evaluation.precision);
  json.map("histogram", evaluation.histogram);
  json.map("trade_off", evaluation.roc_curve);
  json.map("suspects", report.contradicted_count);
  json.map("likely_mislabelled", report.likely_mislabelled);
}

void map_members(Writer& json, const PastVerdict& entry) {
  json.map("id", entry.id);
  json.map("time", entry.time);
  json.map("verdict", entry.verdict);
  json.map("probability", compute_posterior(0.5, entry.log_odds).probability);
  json.map("model", entry.model);
  json.map("asked", entry.requested_model);
  if (entry.summary) {
    json.map("from", entry.summary->from);
    json.map("subject", entry.summary->subject);
  }
  json.map_optional("taught", entry.user_label);
  json.map_if(entry.by_rule, "by_rule", true);
}

void map_members(Writer& json, const Day& day) {
  const auto& [ham, unsure, spam] = day.verdicts;
  json.map("day", day.start);
  json.map("ham", ham);
  json.map("unsure", unsure);
  json.map("spam", spam);
  json.map("corrected", day.corrected);
}

void map_members(Writer& json, const TrainingRecord& training) {
  json.map("training", training.id);
  json.map("time", training.time);
  json.map("model", training.model);
  json.map("door", training.client.protocol);
  json.map("user", training.client.user);
  json.map("source", training.client.source);
  json.map("learned", training.learned);
  json.map("relabelled", training.relabelled);
  json.map("forgotten", training.forgotten);
  json.map("undone", training.undone);
}

void map_members(Writer& json, const UndoReport& report) {
  json.map("trainings", report.trainings);
  json.map("forgotten", report.forgotten);
  json.map("relabelled", report.relabelled);
  json.map("restored", report.restored);
  json.map("unchanged", report.unchanged);
  json.map_if(report.dry_run, "dry_run", true);
}

}  // namespace codec

namespace {

std::string format_json_line(const auto& object) {
  constexpr std::size_t typical_bytes = 256;
  std::string line;
  line.reserve(typical_bytes);
  codec::Writer::write_object(line, object);
  line += '\n';
  return line;
}

std::string format_json_line(std::string_view name, const auto& elements) {
  return format_json_line([&](codec::Writer& json) { json.map(name, elements); });
}

}  // namespace

std::string to_json(const Classification& result) { return format_json_line(result); }
std::string to_json(const TrainingReport& report) { return format_json_line(report); }
std::string to_json(const ModelReport& report) { return format_json_line(report); }
std::string to_json(const EvaluationReport& report) { return format_json_line(report); }
std::string to_json(const UndoReport& report) { return format_json_line(report); }
std::string to_json(std::span<const Day> days) { return format_json_line("days", days); }

std::string to_json(std::span<const ModelReport> reports) {
  return format_json_line("models", reports);
}

std::string to_json(std::span<const SenderRule> rules) {
  return format_json_line("senders", rules);
}

std::string to_json(const Listing<PastVerdict>& verdicts, bool has_summaries) {
  return format_json_line([&](codec::Writer& json) {
    json.map("verdicts", verdicts.items);
    json.map("total", verdicts.total);
    json.map("headings", has_summaries);
  });
}

std::string to_json(const Listing<TrainingRecord>& trainings) {
  return format_json_line([&](codec::Writer& json) {
    json.map("trainings", trainings.items);
    json.map("total", trainings.total);
  });
}

std::string to_json(const corpus::Location& location, const Classification& result) {
  return format_json_line([&](codec::Writer& json) {
    json.map("place", location);
    map_members(json, result);
  });
}

std::string to_json(const corpus::Skipped& skipped) {
  return format_json_line([&](codec::Writer& json) {
    json.map("place", skipped.location);
    json.map("skipped", skipped.cause);
  });
}

std::string to_json(const TrainingReport& report, double fraction_read) {
  return format_json_line(TrainingProgress{report, fraction_read});
}

template <typename Reply>
Reply from_json(std::string_view text) try {
  const auto json = nlohmann::json::parse(text);
  Reply reply;
  codec::Reader members(json);
  map_members(members, reply);
  if constexpr (std::same_as<Reply, TrainingReport>) {
    if (json.contains("forgotten")) reply.action = TrainingReport::Action::forget;
  }
  return reply;
} catch (const nlohmann::json::exception&) {
  reject_reply();
}

template Classification from_json(std::string_view text);
template TrainingReport from_json(std::string_view text);
template TrainingProgress from_json(std::string_view text);

void reject_reply() {
  throw Error(ErrorCode::protocol_error,
              "The reply is not from Hamlet. Check that `server` is the URL of hamlet serve.");
}

Label parse_label_json(std::string_view text, std::string_view member) {
  constexpr std::size_t max_bytes = 1024;
  const auto json = nlohmann::json::parse(text.size() <= max_bytes ? text : "", nullptr, false);
  for (const Label label : both_labels) {
    if (json.contains(member) && json[member] == get_name(label)) return label;
  }
  throw Error(
      ErrorCode::invalid_argument,
      format_text(R"(The body must be the JSON {{"{0}": "spam"}} or {{"{0}": "ham"}}.)", member));
}

std::string format_json_string(std::string_view text) {
  const auto is_literal = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_literal)) return std::string(1, '"').append(text) + '"';
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace hamlet::service
