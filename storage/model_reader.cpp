#include "storage/model_reader.hpp"

#include <algorithm>

#include "storage/stored_counts.hpp"
#include "storage/tables/pages.hpp"

namespace hamlet::storage {

/// A following Store keeps classifying while its poller reloads a model whose update failed.
bool ModelReader::is_usable(const CachedModel& cached) const {
  return cached.is_loaded() && (residency_ == Residency::following || !cached.has_failed());
}

bool ModelReader::is_in_memory(std::string_view name) {
  if (name == shared_model) return is_usable(cache_.get_shared());
  const std::shared_ptr<CachedModel> cached = cache_.find_model(name);
  return cached ? is_usable(*cached) : residency_ == Residency::following;
}

std::optional<ModelView> ModelReader::look_up(std::string_view name,
                                              std::span<const Token> tokens) {
  if (name == shared_model && is_usable(cache_.get_shared())) {
    return cache_.get_shared().look_up(tokens);
  }
  // Holding the cached model from before the read means that it misses no later change.
  const std::shared_ptr<CachedModel> cached =
      residency_ == Residency::following ? cache_.find_model(name) : cache_.open_model(name, 0);
  if (!cached) return std::nullopt;
  if (is_usable(*cached)) return cached->look_up(tokens);
  // The poller keeps trying, so there is no need to wait here for the same failure.
  if (residency_ == Residency::following) database_.require_reachable();

  std::optional<ModelView> view;
  database_.read([&](Transaction& transaction) {
    const std::optional<ModelRow> model = find_model(transaction.sql, name);
    if (!model) return;
    if (!cached->has_failed() && should_read_on_demand(*model, std::ssize(tokens))) {
      view = {read_on_demand(transaction.sql, *model, tokens), model->metadata};
      return;
    }
    cached->catch_up(transaction.sql, *model);
    cache_.retain_model(name, cached);
    view = cached->look_up(tokens);
  });
  return view;
}

Frequencies ModelReader::read_on_demand(Connection& sql, const ModelRow& model,
                                        std::span<const Token> tokens) {
  const std::scoped_lock lock(mutex_);
  if (model.sequence_number != last_sequence_number_ || !std::ranges::equal(tokens, last_tokens_)) {
    last_frequencies_ = read_frequencies(sql, model, tokens);
    last_tokens_.assign(tokens.begin(), tokens.end());
    last_sequence_number_ = model.sequence_number;
  }
  return last_frequencies_;
}

bool ModelReader::should_read_on_demand(const ModelRow& model, std::int64_t tokens) {
  if (residency_ != Residency::on_demand || !model.vocabulary_known) return false;
  // The unit is the cost of loading a token. Searching a page costs a third of loading it.
  const std::int64_t stored = model.checkpoint_totals.vocabulary;
  const std::int64_t read_cost =
      std::min(tokens * std::int64_t{tokens_per_page}, stored) / 3 + tokens + model.tail;
  const std::int64_t load_cost = stored + 4 * model.tail;
  return (on_demand_cost_ += read_cost) <= load_cost;
}

}  // namespace hamlet::storage
