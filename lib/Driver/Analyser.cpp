#include "Driver/Analyser.h"
#include "Conventions/FileFacts.h"
#include "Driver/Encoding.h"
#include "FlowRules/FlowRules.h"
#include "Frontend/Parse.h"
#include "Lower/Lower.h"
#include "SyntaxRules/SyntaxRules.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace cudafix {
namespace {

/// A run on so few files is probably one of many, as on each save.
constexpr size_t MaxFilesOfRepeatedRun = 4;

FileResult crashed(std::string How) { return {{{{}, std::move(How)}}, true}; }

/// The longest task must not be the last to start.
void sortCostliestFirst(std::vector<size_t> &Due,
                        llvm::function_ref<std::uint64_t(size_t)> CostOf) {
  llvm::DenseMap<size_t, std::uint64_t> Costs;
  for (size_t Index : Due)
    Costs[Index] = CostOf(Index);
  llvm::stable_sort(Due, [&](size_t Left, size_t Right) {
    return Costs.lookup(Left) > Costs.lookup(Right);
  });
}

} // namespace

std::string ProgramJob::key() const {
  ByteWriter Key{"program"};
  encode(Key, Chosen);
  for (const FileResult *File : Files)
    Key.number(File->Digest);
  return std::move(Key.Bytes);
}

Analyser::Analyser(const RunRequest &Request, const Plan &Project,
                   Snapshots &Files)
    : Request(Request), Files(Files),
      Limits{Request.Jobs, Request.FileTimeoutSeconds},
      ExpectsReuse(Project.Named.size() <= MaxFilesOfRepeatedRun),
      Store(Request.Project.CacheFolder) {}

std::uint64_t Analyser::digestOf(StringRef File) {
  std::optional<StringRef> Text = expectedToOptional(Files.current(File));
  if (!Text)
    return 0;
  auto [Known, IsNew] = Digests.try_emplace(Text->data());
  if (IsNew)
    Known->second = llvm::xxh3_64bits(*Text);
  return Known->second;
}

bool Analyser::isCurrent(const Input &Read) {
  return digestOf(Read.File) == Read.Digest;
}

std::string Analyser::keyOf(const FileJob &Job) {
  ByteWriter Key{"file"};
  encode(Key, *Job.Command);
  encode(Key, Job.Chosen);
  encode(Key, Job.ProjectStyle);
  Key.number(Job.ProvesFix);
  Key.texts(Job.KnownErrors);
  Key.number(digestOf(Job.Command->File));
  for (StringRef Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Key.text(llvm::sys::Process::GetEnv(Name).value_or(""));
  return std::move(Key.Bytes);
}

/// Only orders the work, so a guess will do.
std::uint64_t Analyser::costOf(const CompileCommand &Command) {
  if (auto Known = ParseTimes.find(&Command); Known != ParseTimes.end())
    return Known->second;
  return expectedToOptional(Files.current(Command.File)).value_or("").size();
}

void Analyser::schedule(std::vector<size_t> &Due,
                        llvm::ArrayRef<FileJob> Jobs) {
  if (!Due.empty() && !ExpectsReuse && Store.isEnabled())
    Sharing.plan(llvm::map_to_vector(Jobs, std::mem_fn(&FileJob::Command)));
  sortCostliestFirst(
      Due, [&](size_t Index) { return costOf(*Jobs[Index].Command); });
  // One file of each group precompiles its headers, and the rest wait for that.
  std::set<std::pair<const SharedHeaders *, bool>> Begun;
  std::vector<size_t> First, Rest;
  for (size_t Index : Due) {
    const FileJob &Job = Jobs[Index];
    bool IsFirst =
        Begun.emplace(Sharing.of(*Job.Command), Job.ProvesFix).second;
    (IsFirst ? First : Rest).push_back(Index);
  }
  llvm::append_range(First, Rest);
  Due = std::move(First);
}

std::string Analyser::parseAndJudge(const FileJob &Job) {
  std::vector<Finding> Findings;
  std::string Summary;
  auto Parse = [&](bool ProvesFix) {
    return parse(*Job.Command, Files,
                 {ProvesFix, Request.Project.CacheFolder, ExpectsReuse,
                  /*LeaksTree=*/true, Sharing.of(*Job.Command)},
                 [&](const ParsedUnit &Unit) {
                   Findings =
                       runSyntaxRules(Unit, Job.Chosen, Job.ProjectStyle);
                   Summary = PackedSummary::pack(summarise(Unit));
                 });
  };
  ParseResult Parsed = Parse(Job.ProvesFix);
  if (!Parsed.Errors.empty() && Job.ProvesFix) {
    llvm::erase_if(Parsed.Errors, [&](const Note &Error) {
      return Job.KnownErrors.contains(Error.Message);
    });
    if (Parsed.Errors.empty())
      Parsed = Parse(/*ProvesFix=*/false);
  }

  if (Request.ExtraRule && Parsed.Errors.empty())
    llvm::append_range(
        Findings, Request.ExtraRule(*Job.Command, Parsed.UserFiles, Files));

  ByteWriter Out;
  Out.number(Parsed.UserFiles.size());
  for (const std::string &File : Parsed.UserFiles) {
    Out.text(File);
    Out.number(digestOf(File));
  }
  encode(Out, Parsed.Errors);
  encode(Out, Findings);
  Out.text(Summary);
  Earlier.store(keyOf(Job), *Job.Command, Parsed, Out.Bytes);
  return std::move(Out.Bytes);
}

/// Nothing if Bytes is damaged, or was made from other text than the current.
std::optional<FileResult> Analyser::accept(StringRef Bytes) {
  FileResult Result;
  ByteReader In(Bytes);
  Result.Inputs.resize(In.count());
  for (Input &Read : Result.Inputs) {
    Read = {In.text().str(), In.number()};
    if (!isCurrent(Read))
      return std::nullopt;
  }
  decode(In, Result.Errors);
  decode(In, Result.Findings);
  StringRef Summary = In.text();
  if (Result.Errors.empty())
    Result.Summary = PackedSummary::read(Summary);
  if (!In.isWhole() || (Result.Errors.empty() && !Result.Summary))
    return std::nullopt;
  Result.Digest = llvm::xxh3_64bits(Bytes);
  return Result;
}

std::vector<FileResult> Analyser::analyseFiles(llvm::ArrayRef<FileJob> Jobs) {
  std::vector<FileResult> Results(Jobs.size());
  std::vector<size_t> Due;
  for (auto [Index, Job] : llvm::enumerate(Jobs)) {
    std::optional<CacheEntry> Entry = Earlier.load(keyOf(Job));
    if (auto Cached = Entry ? accept(Entry->Bytes) : std::nullopt)
      Results[Index] = std::move(*Cached);
    else
      Due.push_back(Index);
  }
  schedule(Due, Jobs);
  size_t Done = Jobs.size() - Due.size();
  std::vector<std::chrono::microseconds> Times = runInWorkers(
      Due.size(), Limits,
      [&](size_t Task) { return parseAndJudge(Jobs[Due[Task]]); },
      [&](size_t Task, llvm::Expected<std::string> Bytes) {
        FileResult &Result = Results[Due[Task]];
        if (!Bytes)
          Result = crashed(toString(Bytes.takeError()));
        else if (std::optional<FileResult> Accepted = accept(*Bytes))
          Result = std::move(*Accepted);
        else
          Result = crashed("it or a header changed on disk while cudafix ran");
        if (Request.Progress && Jobs.size() > 1)
          Request.Progress(++Done, Jobs.size());
      });
  for (auto [Index, Time] : llvm::zip_equal(Due, Times))
    ParseTimes[Jobs[Index].Command] = Time.count();
  return Results;
}

std::string Analyser::judgeProgram(const ProgramJob &Job) {
  std::vector<UnitSummary> Summaries;
  for (const FileResult *File : Job.Files) {
    std::optional<UnitSummary> Whole = File->Summary->unpack();
    if (!Whole)
      return {};
    Summaries.push_back(std::move(*Whole));
  }
  auto Program = llvm::to_vector(llvm::make_pointer_range(Summaries));
  FlowResult Result = runFlowRules(Program, Files, Job.Chosen);
  ByteWriter Out;
  encode(Out, Result.Findings);
  encode(Out, Result.Covered);
  Out.number(Result.HasEmptyLaunch);
  Out.number(Result.Masks.size());
  for (const auto &[Site, Lanes] : Result.Masks) {
    Out.text(Site.File);
    for (unsigned Number : {Site.Begin, Site.End, Lanes})
      Out.number(Number);
  }
  Store.store(Job.key(), Out.Bytes);
  return std::move(Out.Bytes);
}

std::vector<ProgramResult>
Analyser::analysePrograms(llvm::ArrayRef<ProgramJob> Jobs) {
  std::vector<ProgramResult> Results(Jobs.size());
  auto Accept = [&](size_t Index, StringRef Bytes) {
    ByteReader In(Bytes);
    decode(In, Results[Index].Findings);
    decode(In, Results[Index].Covered);
    Results[Index].HasEmptyLaunch = In.number();
    for (size_t Left = In.count(); Left > 0; --Left) {
      Span Site{In.text().str(), unsigned(In.number()), unsigned(In.number())};
      Results[Index].Masks[Site] = In.number();
    }
    if (!In.isWhole())
      Results[Index] = {.Error = "the analysis gave no result"};
  };
  std::vector<size_t> Due;
  for (auto [Index, Job] : llvm::enumerate(Jobs)) {
    if (std::optional<CacheEntry> Entry = Store.load(Job.key()))
      Accept(Index, Entry->Bytes);
    else
      Due.push_back(Index);
  }
  sortCostliestFirst(Due, [&](size_t Index) {
    std::uint64_t Size = 0;
    for (const FileResult *File : Jobs[Index].Files)
      Size += File->Summary->compressedSize();
    return Size;
  });
  runInWorkers(
      Due.size(), Limits,
      [&](size_t Task) { return judgeProgram(Jobs[Due[Task]]); },
      [&](size_t Task, llvm::Expected<std::string> Bytes) {
        if (Bytes)
          Accept(Due[Task], *Bytes);
        else
          Results[Due[Task]].Error = toString(Bytes.takeError());
      });
  return Results;
}

} // namespace cudafix
