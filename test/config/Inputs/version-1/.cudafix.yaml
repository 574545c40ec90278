# Every key of version 1. Later releases must read this file as it stands.
version: 1
select: [stack-array, unchecked-call, unchecked-launch]
ignore: unchecked-launch
include: [src]
exclude: ["*_generated.cu"]
baseline: baseline.json
unsafe-fixes: true
stack-limit: 64K
host-buffer: pinned
device-new: hoist
on-error: throw
check-macro: CUDA_TRY
check-header: cuda_try.h
verify:
  build: make -j4
  run: [./solver small.dat, ./solver large.dat]
  launcher: srun --gres=gpu:1
  require-gpu: true
  timeout: 120
  sanitizers: [memcheck, racecheck]
  output-file: [result.csv]
  ignore-output: ['took [0-9.]+ ms']
  tolerance: 1e-5
