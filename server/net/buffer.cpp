#include "server/net/buffer.hpp"

#include <algorithm>
#include <utility>

#include "classifier/huge_pages.hpp"
#include "storage/error.hpp"

namespace hamlet::net {
namespace {

void acquire_or_throw(Quota::Reservation& share, std::size_t amount) {
  if (share.try_acquire(amount)) return;
  throw Error(ErrorCode::busy, "The quota for temporary files is exhausted.");
}

}  // namespace

Buffer::Buffer(BufferQuotas& quotas, Sizes sizes)
    : sizes_(sizes), memory_(quotas.memory), disk_(quotas.disk), files_(quotas.files) {}

Buffer::Buffer(BufferQuotas& quotas, std::unique_ptr<Spool> file) : Buffer(quotas) {
  acquire_or_throw(files_, 1);
  file_ = std::move(file);
}

bool Buffer::reserve(std::size_t bytes) {
  if (overflowed_ || bytes > sizes_.max_total_bytes - size()) {
    overflowed_ = true;
    clear();
    return true;
  }
  const std::size_t required = memory_tail_.size() + bytes;
  if (required <= reserved_) return true;
  if (required > sizes_.max_memory_bytes) return false;
  const std::size_t capacity =
      std::clamp(2 * reserved_, required,
                 required <= quota_exempt_bytes ? quota_exempt_bytes : sizes_.max_memory_bytes);
  if (capacity > quota_exempt_bytes &&
      !memory_.try_acquire(capacity - std::max(reserved_, quota_exempt_bytes)))
    return false;
  reserved_ = capacity;
  // Untouched pages use no physical memory, and each further doubling would copy the contents.
  reserve_with_huge_pages(
      memory_tail_, memory_tail_.size() > huge_page_bytes ? sizes_.max_memory_bytes : capacity);
  return true;
}

void Buffer::append(std::string_view bytes) {
  if (!reserve(bytes.size())) spill_to_file();
  if (!reserve(bytes.size())) {
    write_to_file(bytes);
  } else if (!overflowed_) {
    memory_tail_ += bytes;
  }
}

Spool& Buffer::spill_to_file() {
  if (!file_) {
    files_.release();
    acquire_or_throw(files_, 1);
    file_ = std::make_unique<Spool>();
  }
  write_to_file(memory_tail_);
  memory_tail_.clear();
  return *file_;
}

std::string_view Buffer::read(std::size_t offset, std::span<char> scratch) const {
  if (offset < get_spooled_size()) return file_->read(offset, scratch);
  return std::string_view(memory_tail_).substr(offset - get_spooled_size());
}

void Buffer::clear() {
  file_.reset();
  std::string().swap(memory_tail_);
  reserved_ = 0;
  for (Quota::Reservation* share : {&memory_, &disk_, &files_}) share->release();
}

void Buffer::write_to_file(std::string_view bytes) {
  acquire_or_throw(disk_, bytes.size());
  file_->append(bytes);
}

}  // namespace hamlet::net
