#include "tests/server/spamd/client.hpp"

#include <stdexcept>
#include <utility>

#include <nlohmann/json.hpp>
#include <zlib.h>

#include "classifier/text/format.hpp"

namespace hamlet::test {
namespace {

std::vector<std::string> add_spamd_option(std::vector<std::string> options) {
  options.insert(options.end(), {"--spamd", "127.0.0.1:0"});
  return options;
}

}  // namespace

SpamdServer::SpamdServer(std::vector<std::string> options)
    : RunningServer(add_spamd_option(std::move(options))) {
  train();
}

std::string SpamdServer::send_raw(std::string_view request) {
  Socket socket(get_port("spamd"));
  socket.send(request);
  socket.shutdown_send();
  return socket.read_to_end();
}

std::string SpamdServer::send_command(std::string_view command, std::string_view body,
                                      std::string_view headers) {
  return send_raw(format_text("{} SPAMC/1.5\r\n{}Content-length: {}\r\n\r\n{}", command, headers,
                              body.size(), body));
}

int SpamdServer::get_sample_count(const std::string& model) {
  const nlohmann::json messages = get("/v1/model?model=" + model).parse_json().at("messages");
  return messages.at("ham").get<int>() + messages.at("spam").get<int>();
}

std::string compress_zlib(std::string_view bytes) {
  uLong size = compressBound(bytes.size());
  std::string compressed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(compressed.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED) != Z_OK) {
    throw std::runtime_error("zlib failed");
  }
  compressed.resize(size);
  return compressed;
}

std::string get_body(const std::string& reply) { return reply.substr(reply.find("\r\n\r\n") + 4); }

}  // namespace hamlet::test
