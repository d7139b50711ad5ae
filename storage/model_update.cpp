#include "storage/model_update.hpp"

#include <algorithm>
#include <exception>
#include <ranges>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

namespace hamlet::storage {
namespace {

/// An update of more tokens leaves the vocabulary unknown: see ModelRow::vocabulary_known.
constexpr std::int64_t max_precounted_tokens = 100'000;

}  // namespace

ModelUpdate::ModelUpdate(Transaction& transaction, ModelCache& cache, ModelReader& reader,
                         std::string_view name, std::int64_t token_count)
    : reader_(reader),
      // A model's id is the first sequence number drawn for it, so no row has this one yet.
      model_(find_model(transaction.sql, name)
                 .value_or(ModelRow{.name = std::string(name),
                                    .id = transaction.header.sequence_number + 1})) {
  if (model_.sequence_number == 0) return;
  // Even a batch that changes nothing promises that lookups reflect it.
  cached_ = cache.open_model(name, transaction.header.sequence_number);
  if (!cached_->is_loaded() && token_count < max_precounted_tokens &&
      reader.should_read_on_demand(model_, token_count)) {
    unloaded_ = model_;
  } else if (model_.vocabulary_known || !cached_->is_applying(model_)) {
    cached_->catch_up(transaction.sql, model_);
  }
}

BatchOutcome ModelUpdate::apply_batch(Transaction& transaction, WriteBatch batch) {
  return SampleEditor(transaction, model_, changes_).apply_batch(std::move(batch));
}

void ModelUpdate::write_log(Transaction& transaction) {
  if (changes_.empty()) return;
  SampleTable samples(transaction.sql, model_.id);
  for (Change& change : changes_) {
    if (!change.tokens.empty()) continue;
    samples.defer_token_read(change.token_set_id, [&change](std::vector<Token> tokens) {
      change.tokens = std::move(tokens);
    });
  }
  samples.sync_reads();

  std::int64_t tail_cost = 0;
  for (const Change& change : changes_) tail_cost += change.get_tail_cost();
  if (tail_cost > max_precounted_tokens) model_.vocabulary_known = false;
  // This may read the log, so it must come before the new rows.
  if (model_.vocabulary_known) model_.totals.vocabulary += count_vocabulary_growth(transaction.sql);
  for (const Change& change : changes_) append_to_log(transaction.sql, model_, change);
  model_.sequence_number = transaction.header.draw_sequence_number();
  save_model(transaction.sql, model_);
}

std::int64_t ModelUpdate::count_vocabulary_growth(Connection& sql) const {
  boost::unordered_flat_map<Token, std::int64_t> deltas(changes_.front().tokens.size());
  std::vector<Token> tokens;  // In the message's order, which the reader's last result has too.
  for (const Change& change : changes_) {
    if (change.old_label.has_value() == change.new_label.has_value()) continue;
    for (const Token token : change.tokens) {
      const auto [delta, is_new] = deltas.try_emplace(token, 0);
      delta->second += change.new_label ? 1 : -1;
      if (is_new) tokens.push_back(token);
    }
  }
  if (!cached_)
    return std::ranges::count_if(deltas, [](const auto& entry) { return entry.second > 0; });

  const Frequencies old = unloaded_ ? reader_.read_on_demand(sql, *unloaded_, tokens)
                                    : cached_->look_up(tokens).frequencies;
  std::int64_t growth = 0;
  for (const auto& [token, counts] : std::views::zip(tokens, old.counts)) {
    const std::int64_t count = std::int64_t{counts.ham} + counts.spam;
    growth += (count + deltas[token] > 0 ? 1 : 0) - (count > 0 ? 1 : 0);
  }
  return growth;
}

void ModelUpdate::publish_changes(ModelCache& cache, ApplyMode mode) try {
  if (unloaded_) {
    cached_->mark_outdated(model_);
    return;
  }
  if (!cached_ && changes_.empty()) return;
  if (!cached_) cached_ = cache.open_model(model_.name, model_.sequence_number);
  cached_->apply_changes(model_, std::move(changes_),
                         model_.vocabulary_known ? ApplyMode::sync : mode);
  cache.retain_model(model_.name, cached_);
} catch (const std::exception&) {
  if (cached_) cached_->mark_failed(model_);
}

}  // namespace hamlet::storage
