// Reads JSON that a user may have written or damaged.
#ifndef CUDAFIX_CORE_JSONFILE_H
#define CUDAFIX_CORE_JSONFILE_H

#include "llvm/Support/JSON.h"

namespace cudafix {

/// Refuses what nests too deeply for llvm::json::parse.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

/// Skips a byte-order mark. An error does not name the file.
llvm::Expected<llvm::json::Value> readJsonFile(llvm::StringRef Path);

} // namespace cudafix

#endif
