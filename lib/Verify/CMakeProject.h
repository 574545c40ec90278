// The user's CMake build, configured afresh in a shadow tree from their cache.
#ifndef CUDAFIX_VERIFY_CMAKEPROJECT_H
#define CUDAFIX_VERIFY_CMAKEPROJECT_H

#include "Verify/Platform.h"
#include "Verify/ShadowTree.h"

namespace cudafix::verifier {

struct CMakeExecutable {
  std::string Target;
  /// Shadowed.
  std::string File;
  /// In the user's tree.
  std::set<std::string> Sources;
};

class CMakeProject {
public:
  /// Nothing if CMake did not make BuildFolder.
  static std::optional<CMakeProject> read(const std::string &BuildFolder);

  std::string sourceFolder() const;
  /// Tree must hold copies of the source folder and the build folder.
  llvm::Error configure(ShadowTree &Tree, const Platform &Machine) const;
  std::vector<CMakeExecutable> executables(const ShadowTree &Tree) const;
  /// Builds everything if there are no Targets.
  std::vector<std::string> buildCommand(const ShadowTree &Tree,
                                        const std::set<std::string> &Targets,
                                        unsigned Jobs) const;

private:
  struct Variable {
    std::string Type;
    std::string Value;
  };

  std::string value(const std::string &Name) const;
  std::string cmake() const;

  std::string BuildFolder;
  std::map<std::string, Variable> Cache;
};

/// One program for each test that a plain ctest command selects, so that each
/// gets its own verdict; any other command as it is.
llvm::Expected<std::vector<VerifiedProgram>>
splitIntoTests(const VerifiedProgram &Whole);

bool isCTestCommand(llvm::StringRef Command);

} // namespace cudafix::verifier

#endif
