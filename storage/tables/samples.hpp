#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/sample.hpp"
#include "storage/sql/connection.hpp"

namespace hamlet::storage {

using SampleVisitor = std::function<void(const Sample&)>;

/// Leaves the tokens empty.
Sample parse_sample(const Row& row);

/// One model's rows of the tables `messages` and `token_sets`, within one transaction. Only
/// for_each_sample() and defer_token_read() read tokens.
class SampleTable {
 public:
  SampleTable(Connection& sql, std::int64_t model_id) : sql_(sql), model_id_(model_id) {}

  /// The columns that calibration needs of every sample.
  struct Key {
    Label label;
    LabelSource source;
    std::optional<DomainHash> domain;
    std::int64_t token_set_id;
  };

  /// Returns those of `ids` that exist.
  std::map<Digest, Sample> find_samples(std::span<const Digest> ids);

  /// Returns the pseudo-labelled samples that were added with correction `parent_id`.
  std::vector<Sample> list_children(const Digest& parent_id);

  /// Returns the pseudo-labelled samples that have one of `message_ids`.
  std::multimap<std::string, Digest> find_pseudo_labels(
      std::span<const std::string_view> message_ids);

  std::vector<Sample> list_oldest_pseudo_labels(Label label, std::int64_t count);

  /// These three are ordered by id.
  std::vector<Sample> list_samples();
  void for_each_sample(const SampleVisitor& visit);
  void for_each_key(const std::function<void(const Key&)>& visit);

  void insert_sample(const Sample& sample);
  void insert_tokens(std::int64_t token_set_id, const std::vector<Token>& tokens);

  /// The token set stays for as long as the log refers to it.
  void delete_sample(const Digest& id);

  /// Calls `visit` no later than sync_reads().
  void defer_token_read(std::int64_t token_set_id, std::function<void(std::vector<Token>)> visit);
  void sync_reads() { sql_.flush_statements(); }

 private:
  std::vector<Sample> query_samples(std::string_view query, std::initializer_list<Value> values);

  Connection& sql_;
  std::int64_t model_id_;
};

}  // namespace hamlet::storage
