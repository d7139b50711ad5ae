#pragma once

#include <string>

#include "storage/options.hpp"

namespace hamlet::service {

/// A private directory in $TMPDIR for a temporary database, removed with all that SQLite leaves in
/// it. It must outlive the Store that uses it.
class TemporaryDatabase {
 public:
  /// Throws std::system_error.
  TemporaryDatabase();
  ~TemporaryDatabase();
  TemporaryDatabase(const TemporaryDatabase&) = delete;
  TemporaryDatabase& operator=(const TemporaryDatabase&) = delete;

  StoreOptions get_options() const;

 private:
  std::string directory_;
};

}  // namespace hamlet::service
