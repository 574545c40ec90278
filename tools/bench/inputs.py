"""Generates CUDA programs of a chosen size. Each has faults to repair."""

from collections.abc import Callable

HEADERS = "#include <cstdio>\n#include <iostream>\n#include <vector>\n"
THRUST_HEADERS = "#include <thrust/device_vector.h>\n#include <thrust/reduce.h>\n"

KERNEL = """
__global__ void scale(float *values, int count, float factor) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    values[i] *= factor;
}
"""

THRUST_USE = """
float total(const std::vector<float> &host) {
  thrust::device_vector<float> values(host.begin(), host.end());
  return thrust::reduce(values.begin(), values.end());
}
"""


def round_trip(index: int) -> str:
    return f"""  float *device{index};
  cudaMalloc(&device{index}, count * sizeof(float));
  cudaMemcpy(device{index}, host.data(), count * sizeof(float), cudaMemcpyHostToDevice);
  scale<<<(count + 255) / 256, 256>>>(device{index}, count, {index}.5f);
  cudaMemcpy(host.data(), device{index}, count * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(device{index});
"""


def program(body: str, above: str = "", headers: str = HEADERS) -> str:
    return f"""{headers}{KERNEL}{above}
int main() {{
  const int count = 1 << 20;
  std::vector<float> host(count, 1.0f);
{body}  std::cout << host[0] << "\\n";
}}
"""


def plain() -> str:
    return program(round_trip(0))


def with_thrust() -> str:
    return program(round_trip(0), THRUST_USE, HEADERS + THRUST_HEADERS)


def many_functions(size: int) -> str:
    signature = "(std::vector<float> &host, int count)"
    return program(
        "".join(f"  step{i}(host, count);\n" for i in range(size)),
        "".join(f"\nvoid step{i}{signature} {{\n{round_trip(i)}}}\n" for i in range(size)),
    )


def long_function(size: int) -> str:
    return program("".join(round_trip(i) for i in range(size)))


def many_launches(size: int) -> str:
    launch = "  scale<<<(count + 255) / 256, 256>>>(device, count, {}.5f);\n"
    return program(
        "  float *device;\n  cudaMalloc(&device, count * sizeof(float));\n"
        + "".join(launch.format(i) for i in range(size))
    )


GROWING: dict[str, tuple[Callable[[int], str], int]] = {
    "functions in a file": (many_functions, 200),
    "six-line blocks in a function": (long_function, 200),
    "launches in a function": (many_launches, 500),
}
