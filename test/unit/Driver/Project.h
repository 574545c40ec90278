// Runs the driver on a scratch project, with a rule that the test makes up.
#ifndef CUDAFIX_TEST_UNIT_DRIVER_PROJECT_H
#define CUDAFIX_TEST_UNIT_DRIVER_PROJECT_H

#include "../Scratch.h"
#include "Core/Text.h"
#include "Driver/Driver.h"
#include "llvm/Support/JSON.h"

namespace cudafix {

class ProjectTest : public ScratchTest {
protected:
  /// The made-up rule finds Old, and repairs it with New.
  struct Substitution {
    std::string Old;
    std::string New;
    /// If set, only in the parse of this file.
    std::string OnlyFor;
    /// Only in a file that holds this text.
    std::string Beside;
  };

  /// Adds a database entry.
  void compile(const std::string &Name, const std::string &Flag = "-c") {
    Database.push_back(llvm::json::Object{
        {"directory", Root},
        {"file", Name},
        {"arguments", llvm::json::Array{"nvcc", Flag, Name}}});
    write("../build/compile_commands.json",
          llvm::formatv("{0}", llvm::json::Value(llvm::json::Array(Database))));
  }
  void source(const std::string &Name, const std::string &Text) {
    write(Name, Text);
    compile(Name);
  }

  Outcome runOn(std::vector<std::string> Paths = {"."}) {
    Request.Project.Paths = std::move(Paths);
    Request.Project.BuildFolder = Top + "/build";
    Request.ExtraRule = [&](const CompileCommand &Command,
                            llvm::ArrayRef<std::string> Read, Snapshots &Now) {
      if (InWorker)
        InWorker(Command);
      std::vector<Finding> Found;
      for (const Substitution &Rule : Rules)
        if (Rule.OnlyFor.empty() || Command.File == path(Rule.OnlyFor))
          for (const std::string &File : Read)
            find(Rule, File, cantFail(Now.current(File)), Found);
      return Found;
    };
    Outcome Result = run(Request, Files.emplace());
    EXPECT_EQ(Result.Errors, std::vector<std::string>());
    return Result;
  }

  /// "LINE:COLUMN MESSAGE: FATE" for each finding.
  std::vector<std::string> fates(const Outcome &Result) {
    std::vector<std::string> Lines;
    for (const auto &[Found, Applied] : Result.Findings) {
      auto [Line, Column] =
          LineTable(cantFail(Files->original(Found.Where.File)))
              .position(Found.Where.Begin);
      Lines.push_back(llvm::formatv("{0}:{1} {2}: {3}", Line, Column,
                                    Found.Message,
                                    Applied ? "fixed" : Found.Declined));
    }
    return Lines;
  }

  RunRequest Request;
  std::vector<Substitution> Rules;
  std::function<void(const CompileCommand &)> InWorker;

private:
  static void find(const Substitution &Rule, const std::string &File,
                   llvm::StringRef Text, std::vector<Finding> &Found) {
    if (!Text.contains(Rule.Beside))
      return;
    for (size_t At = Text.find(Rule.Old); At != llvm::StringRef::npos;
         At = Text.find(Rule.Old, At + 1)) {
      Span Where{File, unsigned(At), unsigned(At + Rule.Old.size())};
      Found.push_back({"made-up-" + Rule.Old,
                       Where,
                       Rule.Old,
                       {},
                       Fix{.Edits = {{Where, Rule.New}}}});
    }
  }

  llvm::json::Array Database;
  std::optional<Snapshots> Files;
};

} // namespace cudafix

#endif
