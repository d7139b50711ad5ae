#pragma once

#include <string>

#include "storage/sql/connection.hpp"

namespace hamlet::storage {

/// Implements Database::copy_to(), on the snapshot of the transaction in `source`.
void copy_database(Connection& source, const std::string& location);

}  // namespace hamlet::storage
