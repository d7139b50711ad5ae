#pragma once

#include "storage/error.hpp"

namespace hamlet::cli {

/// Prints `error` to standard error, and returns the <sysexits.h> status for its code.
int report_error(const Error& error);

}  // namespace hamlet::cli
