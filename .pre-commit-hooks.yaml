# Both hooks run the cudafix that is on PATH. docs/ci.md shows how to use them.
- id: cudafix
  name: cudafix
  description: Repair memory and error-handling faults in CUDA source
  entry: cudafix
  language: system
  files: \.cuh?$
  require_serial: true
- id: cudafix-check
  name: cudafix --check
  description: Report memory and error-handling faults in CUDA source
  entry: cudafix --check
  language: system
  files: \.cuh?$
  require_serial: true
