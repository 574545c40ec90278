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
using namespace std::chrono_literals;

namespace cudafix {
namespace {

/// A run on so few files is probably one of many, as on each save.
constexpr size_t MaxFilesOfRepeatedRun = 4;

FileResult crashed(std::string How) { return {{{{}, std::move(How)}}, true}; }

/// With fewer, work that may not be needed would hold up work that is.
constexpr size_t MinWorkersToSpare = 8;

StringRef nameOf(const ProgramJob &Job) {
  return Job.Files.front()->Summary->interface().File;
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
      Workers({Request.Jobs, Request.FileTimeoutSeconds}),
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

Duration Analyser::costOf(const CompileCommand &Command) {
  if (auto Known = ParseTimes.find(&Command); Known != ParseTimes.end())
    return Known->second;
  const SharedHeaders *Shared = Sharing.of(Command);
  bool IsSlow = Shared ? Shared->IsLarge : Command.Lang == Language::Cuda;
  return Duration(expectedToOptional(Files.current(Command.File))
                      .value_or("")
                      .size()) +
         (IsSlow ? 500ms : 50ms);
}

Duration Analyser::costOf(const ProgramJob &Job) const {
  if (auto Known = ProgramTimes.find(nameOf(Job)); Known != ProgramTimes.end())
    return Known->second;
  Duration Guess{};
  for (const FileResult *File : Job.Files)
    Guess += File->Summary->compressedSize() * 5us;
  return Guess;
}

ParseOptions Analyser::optionsFor(const CompileCommand &Command,
                                  bool ProvesFix) const {
  return {ProvesFix, Request.Project.CacheFolder, ExpectsReuse,
          /*LeaksTree=*/true, Sharing.of(Command)};
}

Task Analyser::precompilation(const CompileCommand &Command,
                              bool ProvesFix) const {
  return {.Work =
              [=, this, &Command] {
                precompileFor(Command, Files, optionsFor(Command, ProvesFix));
                return std::string();
              },
          .Cost = Sharing.of(Command)->IsLarge ? 2s : 1s};
}

std::string Analyser::parseAndJudge(const FileJob &Job) {
  std::vector<Finding> Findings;
  std::string Summary;
  auto Parse = [&](bool ProvesFix) {
    return parse(*Job.Command, Files, optionsFor(*Job.Command, ProvesFix),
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

std::vector<FileResult>
Analyser::analyseFiles(llvm::ArrayRef<FileJob> Jobs,
                       llvm::ArrayRef<ExpectedProgram> Next) {
  std::vector<FileResult> Results(Jobs.size());
  std::vector<size_t> Due;
  for (auto [Index, Job] : llvm::enumerate(Jobs)) {
    std::optional<CacheEntry> Entry = Earlier.load(keyOf(Job));
    if (auto Cached = Entry ? accept(Entry->Bytes) : std::nullopt)
      Results[Index] = std::move(*Cached);
    else
      Due.push_back(Index);
  }
  if (!Due.empty() && !ExpectsReuse && Store.isEnabled())
    Sharing.plan(llvm::map_to_vector(Jobs, std::mem_fn(&FileJob::Command)));

  std::vector<Task> Tasks;
  std::map<std::pair<const SharedHeaders *, bool>, size_t> TaskOfHeaders;
  llvm::DenseMap<size_t, size_t> TaskOfJob;
  size_t Done = Jobs.size() - Due.size();
  for (size_t Index : Due) {
    const FileJob &Job = Jobs[Index];
    Task Reading{[&] { return parseAndJudge(Job); },
                 [&, Index](llvm::Expected<std::string> Bytes, Duration Took) {
                   Results[Index] = receive(std::move(Bytes));
                   ParseTimes[Job.Command] = Took;
                   if (Request.Progress && Jobs.size() > 1)
                     Request.Progress(++Done, Jobs.size());
                 },
                 costOf(*Job.Command)};
    if (const SharedHeaders *Shared = Sharing.of(*Job.Command);
        Shared && Due.size() > 1) {
      auto [Known, IsNew] =
          TaskOfHeaders.try_emplace({Shared, Job.ProvesFix}, Tasks.size());
      if (IsNew)
        Tasks.push_back(precompilation(*Job.Command, Job.ProvesFix));
      Reading.After = {Known->second};
      // Repairs will probably follow, and their proofs would wait for this.
      if (Request.Action != Mode::Check &&
          Workers.Limits.workers() >= MinWorkersToSpare &&
          Foreseen.insert(Shared).second)
        Workers.addChore(precompilation(*Job.Command, /*ProvesFix=*/true));
    }
    TaskOfJob[Index] = Tasks.size();
    Tasks.push_back(std::move(Reading));
  }
  for (const ExpectedProgram &Program : Next) {
    Task Judging{.Work = [&] { return judgeAhead(Program, Results); },
                 .Cost = costOf(Program.Job)};
    for (size_t Index : llvm::make_second_range(Program.Replaced))
      if (auto Known = TaskOfJob.find(Index); Known != TaskOfJob.end())
        Judging.After.push_back(Known->second);
    if (worksAhead() && !Judging.After.empty() && Next.size() > 1)
      Tasks.push_back(std::move(Judging));
  }
  Workers.run(Tasks);
  return Results;
}

FileResult Analyser::receive(llvm::Expected<std::string> Bytes) {
  if (!Bytes)
    return crashed(toString(Bytes.takeError()));
  std::optional<FileResult> Accepted = accept(*Bytes);
  return Accepted ? std::move(*Accepted)
                  : crashed("it or a header changed on disk while cudafix ran");
}

std::string Analyser::judgeAhead(const ExpectedProgram &Program,
                                 llvm::ArrayRef<FileResult> Results) {
  ProgramJob Job = Program.Job;
  for (auto [Place, Index] : Program.Replaced) {
    if (!Results[Index].Summary)
      return {};
    Job.Files[Place] = &Results[Index];
  }
  if (!Store.load(Job.key()))
    judgeProgram(Job);
  return {};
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
  std::vector<Task> Tasks;
  for (size_t Index = 0; Index < Jobs.size(); ++Index) {
    const ProgramJob &Job = Jobs[Index];
    if (std::optional<CacheEntry> Entry = Store.load(Job.key())) {
      Accept(Index, Entry->Bytes);
      continue;
    }
    Tasks.push_back(
        {[&] { return judgeProgram(Job); },
         [&, Index](llvm::Expected<std::string> Bytes, Duration Took) {
           Duration &Longest = ProgramTimes[nameOf(Job)];
           Longest = std::max(Longest, Took);
           if (Bytes)
             Accept(Index, *Bytes);
           else
             Results[Index].Error = toString(Bytes.takeError());
         },
         costOf(Job)});
  }
  Workers.run(Tasks);
  return Results;
}

} // namespace cudafix
