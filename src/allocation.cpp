// mimalloc's own operator new aborts when memory runs out. These throw, so that a build ends with a message.

#include <mimalloc.h>

#include <new>

namespace {

struct OutOfMemory : std::bad_alloc {
  [[nodiscard]] const char* what() const noexcept override { return "there is not enough memory"; }
};

void* required(void* memory) {
  if (memory == nullptr) throw OutOfMemory();
  return memory;
}

}  // namespace

// NOLINTBEGIN(misc-new-delete-overloads,cert-dcl54-cpp): mimalloc has the operators that delete
void* operator new(size_t size) { return required(mi_malloc(size)); }
void* operator new[](size_t size) { return operator new(size); }
void* operator new(size_t size, std::align_val_t alignment) {
  return required(mi_malloc_aligned(size, static_cast<size_t>(alignment)));
}
void* operator new[](size_t size, std::align_val_t alignment) { return operator new(size, alignment); }
// NOLINTEND(misc-new-delete-overloads,cert-dcl54-cpp)
