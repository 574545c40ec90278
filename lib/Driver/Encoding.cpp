// Structured bindings name every field, so a new one cannot be forgotten here.
#include "Driver/Encoding.h"

namespace cudafix {
namespace {

void encode(ByteWriter &Out, const Span &Where) {
  Out.text(Where.File);
  Out.number(Where.Begin);
  Out.number(Where.End);
}

void decode(ByteReader &In, Span &Where) {
  Where.File = In.text();
  Where.Begin = In.number();
  Where.End = In.number();
}

void encode(ByteWriter &Out, const Fix &Repair) {
  const auto &[Level, Summary, Edits, Needs, KeepsBehaviour] = Repair;
  Out.number(Level == Safety::Safe);
  Out.text(Summary);
  Out.number(KeepsBehaviour);
  cudafix::encode(Out, Edits);
  Out.number(Needs.size());
  for (const auto &[File, Includes, Name, Code, Below] : Needs) {
    Out.text(File);
    Out.texts(Includes);
    Out.text(Name);
    Out.text(Code);
    Out.text(Below);
  }
}

void decode(ByteReader &In, Fix &Repair) {
  Repair.Level = In.number() ? Safety::Safe : Safety::Unsafe;
  Repair.Summary = In.text();
  Repair.KeepsBehaviour = In.number();
  cudafix::decode(In, Repair.Edits);
  Repair.Needs.resize(In.count());
  for (auto &[File, Includes, Name, Code, Below] : Repair.Needs) {
    File = In.text();
    Includes = In.texts();
    Name = In.text();
    Code = In.text();
    Below = In.text();
  }
}

void encode(ByteWriter &Out, const std::vector<FollowedSite> &Sites) {
  Out.number(Sites.size());
  for (const auto &[Where, Followed] : Sites) {
    encode(Out, Where);
    Out.number(Followed);
  }
}

void decode(ByteReader &In, std::vector<FollowedSite> &Sites) {
  Sites.resize(In.count());
  for (auto &[Where, Followed] : Sites) {
    decode(In, Where);
    Followed = In.number();
  }
}

} // namespace

void encode(ByteWriter &Out, const std::vector<Edit> &Edits) {
  Out.number(Edits.size());
  for (const auto &[Range, Text] : Edits) {
    encode(Out, Range);
    Out.text(Text);
  }
}

void decode(ByteReader &In, std::vector<Edit> &Edits) {
  Edits.resize(In.count());
  for (auto &[Range, Text] : Edits) {
    decode(In, Range);
    Text = In.text();
  }
}

void encode(ByteWriter &Out, const std::vector<Note> &Notes) {
  Out.number(Notes.size());
  for (const auto &[Where, Message] : Notes) {
    encode(Out, Where);
    Out.text(Message);
  }
}

void decode(ByteReader &In, std::vector<Note> &Notes) {
  Notes.resize(In.count());
  for (auto &[Where, Message] : Notes) {
    decode(In, Where);
    Message = In.text();
  }
}

void encode(ByteWriter &Out, const std::vector<Finding> &Findings) {
  Out.number(Findings.size());
  for (const auto &[Rule, Where, Message, Notes, Repair, Declined] : Findings) {
    Out.text(Rule);
    encode(Out, Where);
    Out.text(Message);
    encode(Out, Notes);
    Out.text(Declined);
    Out.number(Repair.has_value());
    if (Repair)
      encode(Out, *Repair);
  }
}

void decode(ByteReader &In, std::vector<Finding> &Findings) {
  Findings.resize(In.count());
  for (auto &[Rule, Where, Message, Notes, Repair, Declined] : Findings) {
    Rule = In.text();
    decode(In, Where);
    Message = In.text();
    decode(In, Notes);
    Declined = In.text();
    if (In.number())
      decode(In, Repair.emplace());
  }
}

void encode(ByteWriter &Out, const Coverage &Covered) {
  const auto &[Kernels, Launches, GiveUps] = Covered;
  encode(Out, Kernels);
  encode(Out, Launches);
  Out.number(GiveUps.size());
  for (const auto &[Where, Reason] : GiveUps) {
    encode(Out, Where);
    Out.text(Reason);
  }
}

void decode(ByteReader &In, Coverage &Covered) {
  auto &[Kernels, Launches, GiveUps] = Covered;
  decode(In, Kernels);
  decode(In, Launches);
  GiveUps.resize(In.count());
  for (auto &[Where, Reason] : GiveUps) {
    decode(In, Where);
    Reason = In.text();
  }
}

void encode(ByteWriter &Out, const Settings &Chosen) {
  const auto &[DisabledRules, UnsafeFixes, StackLimit, Buffer, Heap, Failure,
               CheckMacro, CheckHeader] = Chosen;
  Out.texts(DisabledRules);
  Out.number(UnsafeFixes);
  Out.number(StackLimit);
  Out.number(static_cast<unsigned>(Buffer));
  Out.number(static_cast<unsigned>(Heap));
  Out.number(static_cast<unsigned>(Failure));
  Out.text(CheckMacro);
  Out.text(CheckHeader);
}

void encode(ByteWriter &Out, const CompileCommand &Command) {
  Out.texts(std::array{Command.File, Command.Directory, Command.Target,
                       Command.Toolkit, Command.ToolkitInclude});
  Out.number(static_cast<unsigned>(Command.Lang));
  Out.number(Command.BuiltByNvcc);
  Out.texts(Command.Original);
  Out.texts(Command.ClangFlags);
  Out.texts(Command.Macros);
}

} // namespace cudafix
