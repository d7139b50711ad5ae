#pragma once

#include "storage/sql/connection.hpp"
#include "storage/tables/schema.hpp"

namespace hamlet::storage {

/// Brings the database to the current format, within a write transaction that saves `head`.
void migrate_database(Connection& sql, DatabaseHeader& header);

/// Writes the models of `source`, which has an older format, to `target`, which has the current
/// tables and the same samples. Each then counts all its samples, and is due for calibration.
void migrate_models(Connection& source, Connection& target, DatabaseHeader& header);

}  // namespace hamlet::storage
