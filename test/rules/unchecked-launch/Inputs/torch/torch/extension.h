#include <c10/macros/Macros.h>
namespace at {
struct Tensor {
  struct Implementation *implementation;
  long numel() const;
  int scalar_type() const;
  template <class T> T *data_ptr() const;
};
} // namespace at
#define AT_DISPATCH_FLOATING_TYPES(type, ...) \
  [&] { \
    switch (type) { \
    case 0: { using scalar_t = float; return __VA_ARGS__(); } \
    default: { using scalar_t = double; return __VA_ARGS__(); } \
    } \
  }()
