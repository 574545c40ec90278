// Reads one .cudafix.yaml. Nothing in it is passed over in silence.
#ifndef CUDAFIX_CONFIG_CONFIGURATIONFILE_H
#define CUDAFIX_CONFIG_CONFIGURATIONFILE_H

#include "Config/Configuration.h"
#include "llvm/ADT/ArrayRef.h"

namespace cudafix {

inline constexpr llvm::StringLiteral ConfigurationName = ".cudafix.yaml";

/// Text is that of the file at Path, which is absolute. Rules names every rule.
/// An error starts with the path, line and column.
llvm::Expected<Configuration>
parseConfiguration(llvm::StringRef Text, llvm::StringRef Path,
                   llvm::ArrayRef<std::string> Rules);

} // namespace cudafix

#endif
