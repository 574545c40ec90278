# shellcheck shell=bash
# Sourced by a test. Makes cudafix see a GPU, so that it runs programs that stay
# on the host, and those whose first CUDA call is meant to fail. It proves
# nothing about a GPU: see the tests that require one.
mock=$PWD.mock
rm -rf "$mock" && mkdir -p "$mock"
cc -shared -fPIC -o "$mock/libcuda.so.1" "$(dirname "${BASH_SOURCE[0]}")/mock-driver.c"
export LD_LIBRARY_PATH=$mock PATH=$mock:$PATH
