#include "storage/model_writer.hpp"

#include <map>
#include <string>
#include <utility>

#include "storage/model_update.hpp"

namespace hamlet::storage {

WriteResult ModelWriter::write_batch(WriteBatch batch, ApplyMode mode) {
  Request request{std::move(batch), mode};
  std::unique_lock lock(mutex_);
  queue_.push_back(&request);
  committed_.wait(lock, [&] { return request.is_done || !is_committing_; });

  if (!request.is_done) {
    is_committing_ = true;
    const std::vector<Request*> group = std::exchange(queue_, {});
    lock.unlock();
    try_commit(group);
    lock.lock();
    for (Request* member : group) member->is_done = true;
    is_committing_ = false;
    committed_.notify_all();
  }
  if (request.error) std::rethrow_exception(request.error);
  return std::move(request.result);
}

void ModelWriter::try_commit(std::span<Request* const> group) noexcept {
  try {
    commit_group(group);
  } catch (const Error& error) {
    // One corrupt model must not fail the batches for the others.
    const bool retries_each = error.get_code() == ErrorCode::invalid_database && group.size() > 1;
    for (Request* member : group) {
      if (retries_each) {
        try_commit({&member, 1});
      } else {
        member->error = std::make_exception_ptr(error.clone());
      }
    }
  } catch (...) {
    for (Request* member : group) member->error = std::current_exception();
  }
}

void ModelWriter::commit_group(std::span<Request* const> group) {
  const bool is_alone = group.size() == 1;
  std::map<std::string, std::vector<Request*>> requests_by_model;
  for (Request* request : group) requests_by_model[request->batch.model].push_back(request);

  std::map<std::string_view, ModelUpdate> updates;
  const std::scoped_lock lock(write_mutex_);
  database_.write([&](Transaction& transaction) {
    for (const auto& [name, requests] : requests_by_model) {
      std::int64_t token_count = 0;
      for (const Request* request : requests) {
        for (const Mutation& mutation : request->batch.mutations)
          token_count += estimate_token_count(mutation);
      }
      ModelUpdate& update =
          updates.try_emplace(name, transaction, cache_, reader_, name, token_count).first->second;
      for (Request* request : requests) {
        // try_commit() may need a group's batches again.
        request->result = {update.apply_batch(
            transaction, is_alone ? std::move(request->batch) : auto(request->batch))};
      }
      update.write_log(transaction);
    }
  });
  for (const auto& [name, requests] : requests_by_model) {
    ModelUpdate& update = updates.at(name);
    update.publish_changes(cache_, is_alone ? group.front()->mode : ApplyMode::sync);
    for (Request* request : requests) {
      request->result.model = update.get_model();
      request->result.cached = update.get_cached_model();
    }
  }
}

std::optional<ModelRow> ModelWriter::update_row(std::string_view model, const RowUpdate& update) {
  const std::scoped_lock lock(write_mutex_);
  std::optional<ModelRow> row;
  std::shared_ptr<CachedModel> cached;
  database_.write([&](Transaction& transaction) {
    row = find_model(transaction.sql, model);
    if (!row) return;
    cached = cache_.open_model(model, transaction.header.sequence_number);
    cached->catch_up(transaction.sql, *row);
    cached->inspect_counts([&](const Counts& counts) {
      if (!update(transaction.sql, *row, counts)) return;
      row->totals = counts.get_totals();
      row->vocabulary_known = true;
      row->sequence_number = transaction.header.draw_sequence_number();
      save_model(transaction.sql, *row);
    });
  });
  if (cached) cached->apply_changes(*row, {}, ApplyMode::sync);
  return row;
}

void ModelWriter::reclaim_space() {
  const std::scoped_lock lock(write_mutex_);
  database_.reclaim_space();
}

bool ModelWriter::drop_model(std::string_view model) {
  const std::scoped_lock lock(write_mutex_);
  std::optional<ModelRow> row;
  database_.write([&](Transaction& transaction) {
    row = find_model(transaction.sql, model);
    if (!row) return;
    delete_model(transaction.sql, *row);
    transaction.header.last_drop = transaction.header.draw_sequence_number();
  });
  if (row) cache_.unregister_model(model);
  return row.has_value();
}

}  // namespace hamlet::storage
