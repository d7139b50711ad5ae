#pragma once

namespace hamlet {

/// Sends READY=1 to systemd if NOTIFY_SOCKET is set, as sd_notify(3) does. Logs a failure.
void notify_ready();

}  // namespace hamlet
