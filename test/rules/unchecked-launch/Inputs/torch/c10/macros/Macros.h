#define TORCH_CHECK(holds) ((holds) ? (void)0 : throw 1)
