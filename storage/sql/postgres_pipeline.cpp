#include "storage/sql/postgres_pipeline.hpp"

#include <algorithm>
#include <array>

#include <boost/endian/conversion.hpp>
#include <libpq-fe.h>
#include <poll.h>

#include "classifier/text/format.hpp"
#include "storage/location.hpp"
#include "storage/shared_library.hpp"

namespace hamlet::storage {
namespace {

constexpr const char* libpq = "libpq.so.5";
HAMLET_LOAD_ON_USE(libpq, PQclear);
HAMLET_LOAD_ON_USE(libpq, PQconnectdbParams);
HAMLET_LOAD_ON_USE(libpq, PQconninfoFree);
HAMLET_LOAD_ON_USE(libpq, PQconninfoParse);
HAMLET_LOAD_ON_USE(libpq, PQconsumeInput);
HAMLET_LOAD_ON_USE(libpq, PQenterPipelineMode);
HAMLET_LOAD_ON_USE(libpq, PQerrorMessage);
HAMLET_LOAD_ON_USE(libpq, PQfinish);
HAMLET_LOAD_ON_USE(libpq, PQflush);
HAMLET_LOAD_ON_USE(libpq, PQfname);
HAMLET_LOAD_ON_USE(libpq, PQgetResult);
HAMLET_LOAD_ON_USE(libpq, PQgetisnull);
HAMLET_LOAD_ON_USE(libpq, PQgetlength);
HAMLET_LOAD_ON_USE(libpq, PQgetvalue);
HAMLET_LOAD_ON_USE(libpq, PQisBusy);
HAMLET_LOAD_ON_USE(libpq, PQnfields);
HAMLET_LOAD_ON_USE(libpq, PQntuples);
HAMLET_LOAD_ON_USE(libpq, PQpipelineSync);
HAMLET_LOAD_ON_USE(libpq, PQresultErrorField);
HAMLET_LOAD_ON_USE(libpq, PQresultErrorMessage);
HAMLET_LOAD_ON_USE(libpq, PQresultStatus);
HAMLET_LOAD_ON_USE(libpq, PQsendPrepare);
HAMLET_LOAD_ON_USE(libpq, PQsendQueryPrepared);
HAMLET_LOAD_ON_USE(libpq, PQsetNoticeProcessor);
HAMLET_LOAD_ON_USE(libpq, PQsetSingleRowMode);
HAMLET_LOAD_ON_USE(libpq, PQsetnonblocking);
HAMLET_LOAD_ON_USE(libpq, PQsocket);
HAMLET_LOAD_ON_USE(libpq, PQstatus);
HAMLET_LOAD_ON_USE(libpq, PQtransactionStatus);

constexpr std::size_t max_unsent_bytes = 64 * 1024;
constexpr std::size_t max_pending_results = 4096;
constexpr int binary_format = 1;

class PostgresRow final : public Row {
 public:
  PostgresRow(const PGresult* result, int row) : result_(result), row_(row) {}

  std::int64_t get_integer_at(int index) const override {
    std::uint64_t value = 0;
    for (const char byte : get_bytes_at(index))
      value = value << 8U | static_cast<unsigned char>(byte);
    return static_cast<std::int64_t>(value);
  }

 private:
  std::optional<int> find_column(std::string_view column) const override {
    for (int index = 0; index < PQnfields(result_); ++index) {
      if (column == PQfname(result_, index) && PQgetisnull(result_, row_, index) == 0) return index;
    }
    return std::nullopt;
  }

  std::string_view get_bytes_at(int index) const override {
    return {PQgetvalue(result_, row_, index),
            static_cast<std::size_t>(PQgetlength(result_, row_, index))};
  }

  const PGresult* result_;
  int row_;
};

PGconn* start_session(const std::string& url) {
  // libpq's own error message would quote the URL with its password.
  PQconninfoOption* parsed = PQconninfoParse(url.c_str(), nullptr);
  if (parsed == nullptr) {
    throw Error(ErrorCode::invalid_database,
                "The PostgreSQL URL is malformed: write it as "
                "postgresql://user:password@host:port/database, with % as %25");
  }
  PQconninfoFree(parsed);

  // The URL comes last, so that it can override the rest. Of several hosts, only the primary is
  // accepted.
  const bool has_several_hosts = url.contains(',');
  const std::array<const char*, 10> keys{
      "connect_timeout",  "keepalives_idle",      "keepalives_interval",
      "keepalives_count", "tcp_user_timeout",     "fallback_application_name",
      "client_encoding",  "target_session_attrs", "dbname"};
  const std::array<const char*, 10> values{
      "3",        "5", "1", "5", "10000", "hamlet", "UTF8", has_several_hosts ? "read-write" : "",
      url.c_str()};
  return PQconnectdbParams(keys.data(), values.data(), 1);
}

/// https://www.postgresql.org/docs/15/errcodes-appendix.html
ErrorCode get_error_code(const PGresult* error) {
  const char* field = PQresultErrorField(error, PG_DIAG_SQLSTATE);
  const std::string_view state = field == nullptr ? "" : field;
  if (state == "53100") return ErrorCode::disk_full;
  return state.starts_with("42") || state.starts_with("XX") ? ErrorCode::invalid_database
                                                            : ErrorCode::storage_unavailable;
}

}  // namespace

void Parameters::append(std::span<const Value> values) {
  for (const Value& value : values) {
    const std::size_t start = bytes_.size();
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
      const std::int64_t swapped = boost::endian::native_to_big(*integer);
      bytes_.append(reinterpret_cast<const char*>(&swapped), sizeof swapped);
    } else if (const auto* text = std::get_if<std::string_view>(&value)) {
      bytes_ += *text;
    } else if (const auto* blob = std::get_if<Blob>(&value)) {
      bytes_ += blob->bytes;
    }
    const bool is_null = std::holds_alternative<std::monostate>(value);
    lengths_.push_back(is_null ? null_length : static_cast<int>(bytes_.size() - start));
  }
}

Pipeline::Pipeline(const std::string& url)
    : redacted_url_(redact_location(url)), session_(start_session(url), PQfinish) {
  require_success(PQstatus(session_.get()) == CONNECTION_OK);
  PQsetNoticeProcessor(session_.get(), [](void*, const char*) {}, nullptr);
  require_success(PQsetnonblocking(session_.get(), 1) == 0 &&
                  PQenterPipelineMode(session_.get()) == 1);
}

void Pipeline::send_statement(std::string_view sql, const Parameters& parameters,
                              RowCallback on_row) {
  std::vector<const char*> values;
  values.reserve(parameters.size());
  const char* next = parameters.bytes_.data();
  for (const int length : parameters.lengths_) {
    values.push_back(length == Parameters::null_length ? nullptr : next);
    next += std::max(length, 0);
  }
  const std::vector<int> formats(values.size(), binary_format);
  require_success(PQsendQueryPrepared(session_.get(), prepare_statement(sql).c_str(),
                                      static_cast<int>(values.size()), values.data(),
                                      parameters.lengths_.data(), formats.data(),
                                      binary_format) == 1);
  pending_callbacks_.push_back(std::move(on_row));

  unsent_bytes_ += parameters.bytes_.size();
  if (unsent_bytes_ > max_unsent_bytes) flush_output();
  if (pending_callbacks_.size() > max_pending_results) read_results();
}

void Pipeline::read_results(std::chrono::milliseconds timeout) {
  if (is_idle()) return;
  timeout_ = timeout;
  require_success(PQpipelineSync(session_.get()) == 1);
  flush_output();
  for (const RowCallback& on_row : pending_callbacks_) receive_rows(on_row);
  require_success(PQresultStatus(read_result().get()) == PGRES_PIPELINE_SYNC);
  pending_callbacks_.clear();
  timeout_ = default_timeout;
}

bool Pipeline::is_in_transaction() const {
  return PQtransactionStatus(session_.get()) != PQTRANS_IDLE;
}

const std::string& Pipeline::prepare_statement(std::string_view sql) {
  if (const auto found = names_.find(sql); found != names_.end()) return found->second;
  const auto& [text, name] = *names_.emplace(sql, format_text("s{}", prepared_count_++)).first;
  require_success(PQsendPrepare(session_.get(), name.c_str(), text.c_str(), 0, nullptr) == 1);
  pending_callbacks_.emplace_back();
  return name;
}

void Pipeline::receive_rows(const RowCallback& on_row) {
  if (on_row) PQsetSingleRowMode(session_.get());
  while (const Result result = read_result()) {
    if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
      throw_error(get_error_code(result.get()), PQresultErrorMessage(result.get()));
    }
    for (int row = 0; on_row && row < PQntuples(result.get()); ++row) {
      on_row(PostgresRow(result.get(), row));
    }
  }
}

Pipeline::Result Pipeline::read_result() {
  while (PQisBusy(session_.get()) != 0) poll_socket(POLLIN);
  return {PQgetResult(session_.get()), PQclear};
}

void Pipeline::flush_output() {
  int status = 0;
  while ((status = PQflush(session_.get())) == 1) poll_socket(POLLIN | POLLOUT);
  require_success(status == 0);
  unsent_bytes_ = 0;
}

void Pipeline::poll_socket(short events) {
  pollfd socket{PQsocket(session_.get()), events, 0};
  require_success(socket.fd >= 0);
  if (poll(&socket, 1, static_cast<int>(timeout_.count())) == 0)
    throw_error(ErrorCode::storage_unavailable, "the server did not respond before the timeout");
  require_success(PQconsumeInput(session_.get()) == 1);
}

void Pipeline::require_success(bool success) const {
  if (!success) throw_error(ErrorCode::storage_unavailable, PQerrorMessage(session_.get()));
}

void Pipeline::throw_error(ErrorCode error_code, std::string_view cause) const {
  throw Error(error_code,
              format_text("Cannot use {}: {}", redacted_url_, cause.substr(0, cause.find('\n'))));
}

}  // namespace hamlet::storage
