#include "Config/Keys.h"
#include "Config/Values.h"
#include "Core/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::createStringError;
using llvm::Error;
using llvm::StringRef;

namespace cudafix {
namespace {

Error checkRules(const Given &From) {
  for (const std::string &Rule : From.Values)
    if (auto Found = findName("rule", Rule, From.Rules); !Found)
      return Found.takeError();
  return Error::success();
}

Error addRules(const Given &From, Configuration &Into) {
  for (const std::string &Rule : From.Values)
    Into.Chosen.DisabledRules.erase(Rule);
  return checkRules(From);
}

Error selectRules(const Given &From, Configuration &Into) {
  if (From.Values.empty())
    return createStringError("no rule is named");
  Into.Chosen.DisabledRules = {From.Rules.begin(), From.Rules.end()};
  return addRules(From, Into);
}

Error ignore(const Given &From, Configuration &Into) {
  Into.Chosen.DisabledRules.insert(From.Values.begin(), From.Values.end());
  return checkRules(From);
}

Error addPatterns(const Given &From, std::vector<PathPattern> &Into) {
  for (const std::string &Glob : From.Values)
    if (Error Problem = PathPattern::create(Glob, From.Folder)
                            .moveInto(Into.emplace_back()))
      return Problem;
  return Error::success();
}

Error include(const Given &From, Configuration &Into) {
  Into.Include.clear();
  return addPatterns(From, Into.Include);
}

Error exclude(const Given &From, Configuration &Into) {
  return addPatterns(From, Into.Exclude);
}

Error baseline(const Given &From, Configuration &Into) {
  llvm::SmallString<128> Path(From.Values[0]);
  if (!Path.empty())
    llvm::sys::path::make_absolute(From.Folder, Path);
  Into.Baseline = Path.str();
  return Error::success();
}

Error stackLimit(const Given &From, Configuration &Into) {
  return parseByteSize(From.Values[0]).moveInto(Into.Chosen.StackLimit);
}

Error checkMacro(const Given &From, Configuration &Into) {
  const std::string &Name = Into.Chosen.CheckMacro = From.Values[0];
  if (llvm::isDigit(Name[0]) || !llvm::all_of(Name, [](char Each) {
        return isIdentifierCharacter(Each) || Each == ':';
      }))
    return createStringError("'" + Name + "' is not an identifier");
  return Error::success();
}

Error checkHeader(const Given &From, Configuration &Into) {
  StringRef Name = Into.Chosen.CheckHeader = From.Values[0];
  if (Name.trim("<\">").find_first_of("<\">\r\n") != StringRef::npos)
    return createStringError("'" + Name + "' cannot stand in an #include");
  return Error::success();
}

Error build(const Given &From, Configuration &Into) {
  Into.Verify.Build = From.Values[0];
  Into.Verify.Folder = From.Folder;
  return Error::success();
}

Error runs(const Given &From, Configuration &Into) {
  Into.Verify.Runs = From.Values;
  Into.Verify.Folder = From.Folder;
  return Error::success();
}

Error originalNvcc(const Given &From, Configuration &Into) {
  llvm::SmallString<128> Path(From.Values[0]);
  if (!Path.empty())
    llvm::sys::path::make_absolute(From.Folder, Path);
  Into.Verify.OriginalNvcc = Path.str();
  return Error::success();
}

Error timeout(const Given &From, Configuration &Into) {
  unsigned &Seconds = Into.Verify.TimeoutSeconds;
  if (!llvm::to_integer(From.Values[0], Seconds, 10) || Seconds == 0)
    return createStringError("'" + From.Values[0] +
                             "' is not a whole number of seconds above 0");
  return Error::success();
}

Error tolerance(const Given &From, Configuration &Into) {
  double &Tolerance = Into.Verify.Tolerance;
  if (!llvm::to_float(From.Values[0], Tolerance) || !(Tolerance >= 0))
    return createStringError("'" + From.Values[0] +
                             "' is not a number of 0 or more");
  return Error::success();
}

Error sanitizers(const Given &From, Configuration &Into) {
  Into.Verify.Sanitizers = From.Values;
  llvm::erase(Into.Verify.Sanitizers, "none");
  return Error::success();
}

Error ignoreOutput(const Given &From, Configuration &Into) {
  for (const std::string &Pattern : From.Values)
    if (std::string Why; !llvm::Regex(Pattern).isValid(Why))
      return createStringError("'" + Pattern +
                               "' is not a regular expression: " + Why);
  Into.Verify.IgnorePatterns = From.Values;
  return Error::success();
}

/// Stores a value that needs no check of its own.
template <typename Part, typename Value>
auto into(Part Configuration::*Outer, Value Part::*Inner) {
  return [=](const Given &From, Configuration &Into) -> Error {
    if constexpr (std::is_same_v<Value, bool>)
      Into.*Outer.*Inner = From.Values[0] == "true";
    else if constexpr (std::is_same_v<Value, std::string>)
      Into.*Outer.*Inner = From.Values[0];
    else
      Into.*Outer.*Inner = From.Values;
    return Error::success();
  };
}

/// Choices are in the order of the enumerators.
template <typename Enum>
Key choice(const std::string &Name, const std::string &Help,
           Enum Settings::*Member, const std::vector<std::string> &Choices) {
  auto Store = [=](const Given &From, Configuration &Into) -> Error {
    Into.Chosen.*Member = static_cast<Enum>(
        llvm::find(Choices, From.Values[0]) - Choices.begin());
    return Error::success();
  };
  return {Name, Arity::One, "", Help, Store, Choices};
}

} // namespace

Error Key::apply(const Given &From, Configuration &Into) const {
  std::vector<std::string> Values = From.Values;
  if (Takes == Arity::CommaSeparated) {
    Values.clear();
    for (StringRef Each : From.Values)
      for (StringRef Item : llvm::split(Each, ','))
        if (!Item.trim().empty())
          Values.emplace_back(Item.trim());
  }
  if (Takes <= Arity::One && Values.size() != 1)
    return createStringError("expected one value");
  std::vector<std::string> Allowed = Choices;
  if (Takes == Arity::Flag)
    Allowed = {"true", "false"};
  if (!Allowed.empty())
    for (const std::string &Value : Values)
      if (auto Found = findName("value", Value, Allowed); !Found)
        return Found.takeError();
  return Store({Values, From.Folder, From.Rules}, Into);
}

llvm::ArrayRef<Key> generalKeys() {
  static const Key Keys[] = {
      {"select", Arity::CommaSeparated, "RULES", "Run only these rules",
       selectRules},
      {"extend-select", Arity::CommaSeparated, "RULES",
       "Run these as well as the default rules", addRules},
      {"ignore", Arity::CommaSeparated, "RULES", "Leave these rules out",
       ignore},
      {"include", Arity::Many, "GLOB", "Take only the files that match",
       include},
      {"exclude", Arity::Many, "GLOB", "Skip the files that match", exclude},
      {"baseline", Arity::One, "FILE",
       "Skip the findings that this baseline records", baseline},
      {"unsafe-fixes", Arity::Flag, "",
       "Also apply the fixes that guess at intent",
       into(&Configuration::Chosen, &Settings::UnsafeFixes)},
      {"stack-limit", Arity::One, "SIZE",
       "Bytes of arrays that one host frame may hold (default 1MiB)",
       stackLimit},
      choice("host-buffer", "Where large stack arrays go (default vector)",
             &Settings::Buffer, {"vector", "pinned"}),
      choice("device-new",
             "Raise the device heap's limit (default), or allocate on the host",
             &Settings::Heap, {"limit", "hoist"}),
      choice("on-error", "What an added check does on failure (default auto)",
             &Settings::Failure,
             {"exit", "abort", "throw", "log", "return", "auto"}),
      {"check-macro", Arity::One, "NAME",
       "The project's own macro for checking CUDA calls", checkMacro},
      {"check-header", Arity::One, "HEADER",
       "The header that defines that macro, as an #include names it",
       checkHeader},
  };
  return Keys;
}

llvm::ArrayRef<Key> verifyKeys() {
  static const Key Keys[] = {
      {"build", Arity::One, "CMD", "Shell command that builds the project",
       build},
      {"run", Arity::Many, "CMD",
       "Shell command that runs a program or its tests", runs},
      {"launcher", Arity::One, "CMD",
       "Prefix of every run, such as srun --gres=gpu:1",
       into(&Configuration::Verify, &VerifyOptions::Launcher)},
      {"original-nvcc", Arity::One, "PATH",
       "An older nvcc that builds the original program", originalNvcc},
      {"require-gpu", Arity::Flag, "", "Fail if the program was only compiled",
       into(&Configuration::Verify, &VerifyOptions::RequireGpu)},
      {"timeout", Arity::One, "SECONDS", "Time limit of one run (default 60)",
       timeout},
      {"sanitizers",
       Arity::CommaSeparated,
       "TOOLS",
       "memcheck (default), racecheck, initcheck, synccheck, or none",
       sanitizers,
       {"memcheck", "racecheck", "initcheck", "synccheck", "none"}},
      {"output-file", Arity::Many, "FILE",
       "A file that a run writes, compared like its output",
       into(&Configuration::Verify, &VerifyOptions::OutputFiles)},
      {"ignore-output", Arity::Many, "REGEX", "Output that is not compared",
       ignoreOutput},
      {"tolerance", Arity::One, "X",
       "Relative difference allowed between numbers in the output", tolerance},
  };
  return Keys;
}

} // namespace cudafix
