#include "SyntaxRules/Checks/OwnCheck.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;

namespace cudafix::syntax {
namespace {

using Lines = std::vector<std::string>;

/// How a check's code refers to what it reports.
struct Subject {
  StringRef Status, Call, File, Line;
};

std::string failureTest(const StatusKind &Kind, StringRef Status) {
  std::string Test = formatv("{0} != {1}", Status, Kind.Success);
  if (!Kind.Harmless.empty())
    Test += formatv(" && {0} != {1}", Status, Kind.Harmless);
  return Test;
}

/// The statements that run on failure.
Lines onFailure(const StatusKind &Kind, OnError Reaction, const Subject &The) {
  Lines Body;
  Lines Details;
  if (&Kind == &driverStatus()) {
    Body = {"const char *errorName_ = 0, *errorText_ = 0;",
            formatv("{0}({1}, &errorName_);", Kind.NameOf, The.Status),
            formatv("{0}({1}, &errorText_);", Kind.DescriptionOf, The.Status)};
    Details = {"errorName_ ? errorName_ : \"?\"",
               "errorText_ ? errorText_ : \"?\""};
  } else {
    for (StringRef Describe : {Kind.NameOf, Kind.DescriptionOf})
      if (!Describe.empty())
        Details.push_back(formatv("{0}({1})", Describe, The.Status));
  }
  std::string Format = Details.size() == 2 ? "%s: %s" : "%s";
  if (Details.empty()) {
    Format = Kind.Type.str() + " %d";
    Details = {"(int)" + The.Status.str()};
  }

  bool Throws = Reaction == OnError::Throw;
  if (Throws)
    Body.emplace_back("char message_[1024];");
  StringRef Print =
      Throws ? "snprintf(message_, sizeof message_, " : "fprintf(stderr, ";
  std::string Hang(Print.find('(') + 1, ' ');
  Body.push_back(formatv("{0}\"%s:%d: %s failed: {1}{2}\",", Print, Format,
                         Throws ? "" : "\\n"));
  Body.push_back(
      formatv("{0}{1}, {2}, {3},", Hang, The.File, The.Line, The.Call));
  Body.push_back(formatv("{0}{1});", Hang, llvm::join(Details, ", ")));
  if (Reaction != OnError::Log)
    Body.emplace_back(Throws ? "throw std::runtime_error(message_);"
                      : Reaction == OnError::Exit ? "exit(EXIT_FAILURE);"
                                                  : "abort();");
  return Body;
}

/// "CHECK_CUDA_CALL" gives "checkCudaCall".
std::string functionName(StringRef Macro) {
  return llvm::convertToCamelFromSnakeCase(Macro.lower());
}

std::string forwardingMacro(const StatusKind &Kind, OnError Reaction,
                            StringRef Name) {
  std::string Head = "static inline void " + functionName(Name) + "(";
  std::string Code = formatv("{0}{1} status, const char *call,\n"
                             "{2}const char *file, int line) {{\n"
                             "  if ({3}) {{\n",
                             Head, Kind.Type, std::string(Head.size(), ' '),
                             failureTest(Kind, "status"));
  for (const std::string &Line :
       onFailure(Kind, Reaction, {"status", "call", "file", "line"}))
    Code += "    " + Line + "\n";
  Code += formatv("  }\n}\n#define {0}(...) \\\n"
                  "  {1}((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)\n",
                  Name, functionName(Name));
  return Code;
}

std::string statementMacro(const StatusKind &Kind, OnError Reaction,
                           StringRef Name) {
  constexpr StringRef Status = "callStatus_";
  Lines All = {formatv("#define {0}(...)", Name), "  do {",
               formatv("    {0} {1} = (__VA_ARGS__);", Kind.Type, Status),
               formatv("    if ({0}) {{", failureTest(Kind, Status))};
  for (const std::string &Line : onFailure(
           Kind, Reaction, {Status, "#__VA_ARGS__", "__FILE__", "__LINE__"}))
    All.push_back("      " + Line);
  All.insert(All.end(), {"    }", "  } while (0)"});
  return llvm::join(All, " \\\n") + "\n";
}

} // namespace

std::string ownCheckName(const StatusKind &Status, OnError Reaction,
                         unsigned Attempt) {
  StringRef Verb = Reaction == OnError::Log     ? "WARN"
                   : Reaction == OnError::Throw ? "ENSURE"
                                                : "CHECK";
  std::string Name = formatv("{0}_{1}_CALL", Verb, Status.Library);
  return Attempt ? Name + std::to_string(Attempt + 1) : Name;
}

bool isOwnCheckName(StringRef Name) {
  return (Name.starts_with("WARN_") || Name.starts_with("ENSURE_") ||
          Name.starts_with("CHECK_")) &&
         Name.rtrim("0123456789").ends_with("_CALL");
}

Need defineOwnCheck(const StatusKind &Status, OnError Reaction,
                    StringRef Name) {
  Need Result{"", {"<stdio.h>"}, Name.str()};
  if (Reaction == OnError::Exit || Reaction == OnError::Abort)
    Result.Includes.emplace_back("<stdlib.h>");
  bool IsRuntime = &Status == &runtimeStatus();
  if (IsRuntime)
    Result.Includes.emplace_back("<cuda_runtime_api.h>");
  Result.Code = Reaction == OnError::Throw
                    ? formatv("#if defined(__cplusplus) && !defined({0})\n"
                              "#include <stdexcept>\n",
                              Name)
                          .str()
                    : formatv("#ifndef {0}\n", Name).str();
  Result.Code += IsRuntime ? forwardingMacro(Status, Reaction, Name)
                           : statementMacro(Status, Reaction, Name);
  Result.Code += "#endif\n";
  return Result;
}

} // namespace cudafix::syntax
