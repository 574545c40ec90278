// A file's own compile command, made to work in a shadow tree.
#ifndef CUDAFIX_VERIFY_COMPILELINE_H
#define CUDAFIX_VERIFY_COMPILELINE_H

#include "Core/CompileCommand.h"
#include "Verify/ShadowTree.h"

namespace cudafix::verifier {

/// The absolute path by which Command reaches its file. If that is a link, the
/// compiler looks for quoted includes beside the link.
std::string sourceAsNamed(const CompileCommand &Command);

class CompileLine {
public:
  /// Paths into Folders are redirected to Tree, response files are read, and
  /// options that name an output are dropped.
  CompileLine(const CompileCommand &Command, const ShadowTree &Tree,
              const std::vector<std::string> &Folders);

  std::vector<std::string> compiling(const std::string &Object) const;
  /// An Architecture, as "sm_90", replaces those in an nvcc command.
  std::vector<std::string> linking(const std::string &Executable,
                                   llvm::StringRef Architecture) const;

private:
  std::vector<std::string> Words;
  bool IsNvcc;
};

} // namespace cudafix::verifier

#endif
