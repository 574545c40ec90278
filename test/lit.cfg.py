"""How lit runs the tests. docs/contributing.md describes what they can use."""

import hashlib
import os
import shlex
import shutil
import subprocess
import tempfile

import lit.formats

config.name = "cudafix"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs", "fuzz", "harness", "unit"]
config.test_source_root = os.path.join(config.source_root, "test")

# Outside the checkout, whose git root and compilation database cudafix would find.
build_id = hashlib.sha1(config.build_root.encode()).hexdigest()[:8]
config.test_exec_root = os.path.join(
    os.path.realpath(tempfile.gettempdir()), f"cudafix-tests-{os.getuid()}-{build_id}"
)
os.makedirs(config.test_exec_root, mode=0o700, exist_ok=True)

harness = os.path.join(config.test_source_root, "harness")
binaries = os.path.join(config.build_root, "bin")
toolkit = os.environ.get("CUDA_PATH") or os.environ.get("CUDA_HOME")
path = [binaries, harness, config.llvm_tools, os.environ["PATH"]]
path += [os.path.join(toolkit, "bin")] if toolkit else []
config.environment["PATH"] = os.pathsep.join(path)
config.environment["XDG_CACHE_HOME"] = os.path.join(config.build_root, "test", "cache")
config.environment["XDG_STATE_HOME"] = os.path.join(config.test_exec_root, "state")
config.environment["PYTHONPATH"] = harness
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["GIT_CONFIG_GLOBAL"] = os.path.join(harness, "gitconfig")
for name in ["CUDA_PATH", "CUDA_HOME", "CUDA_VISIBLE_DEVICES", "NVCC_CCBIN"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]


def installed(program):
    return shutil.which(program, path=config.environment["PATH"])


def has_gpu():
    listing = installed("nvidia-smi") and subprocess.run(["nvidia-smi", "-L"], capture_output=True)
    return bool(listing) and listing.stdout.startswith(b"GPU")


def preprocesses(text):
    nvcc = installed("nvcc")
    with tempfile.NamedTemporaryFile("w", suffix=".c") as probe:
        print(text, file=probe, flush=True)
        return nvcc and subprocess.run([nvcc, "-E", probe.name], capture_output=True).returncode == 0


optional = ["bear", "compute-sanitizer", "fish", "nvim", "pre-commit", "zsh"]
config.available_features.update(filter(installed, optional))
config.available_features.update(filter(None, lit_config.params.get("with", "").split(",")))
# What the rule tests need of the toolkit, which a minimal one lacks.
for probe in ["cublas.h", "cudnn.h", "cusolverDn.h", "nccl.h"]:
    if preprocesses(f"#include <{probe}>"):
        config.available_features.add(probe)
if preprocesses("#if __CUDACC_VER_MAJOR__ < 13\n#error\n#endif"):
    config.available_features.add("cuda-13")
if has_gpu():
    config.available_features.add("gpu")
    config.environment["CUDAFIX_TEST_GPU"] = "1"
if os.getuid() == 0:
    config.available_features.add("root")
mounting = "unshare --map-root-user --mount mount -t tmpfs none /tmp"
if subprocess.run(mounting, shell=True, capture_output=True).returncode == 0:
    config.available_features.add("mount")

config.substitutions += [
    ("%check-rule", "check-rule %t"),
    ("%cudafix", shlex.quote(os.path.join(binaries, "cudafix"))),
    ("%scratch", "rm -rf %t && mkdir -p %t && cd %t"),
    ("%source", shlex.quote(config.source_root)),
    ("%build", shlex.quote(config.build_root)),
]
