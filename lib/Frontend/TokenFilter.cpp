#include "Frontend/TokenFilter.h"
#include "Core/Limits.h"
#include "clang/Basic/OperatorPrecedence.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"
#include "llvm/Support/ProgramStack.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cudafix {
namespace {

/// Of a thread's 8 MiB, what the parser may use.
constexpr uintptr_t ParserStackBytes = 6 << 20;

/// The length of "= {0}" or its like at the start of Text; else 0.
size_t zeroInitialiserLength(StringRef Text) {
  static const llvm::Regex Zero(
      R"(^=?[[:space:]]*\{[{[:space:]]*)"
      R"((0[0.]*[fFuUlL]*|false|NULL|nullptr|'\\0')?[},[:space:]]*\})");
  SmallVector<StringRef> Match;
  return Zero.match(Text.take_front(128), &Match) ? Match.front().size() : 0;
}

} // namespace

std::string tooDeepMessage() {
  return "statements or expressions nest deeper than the limit of " +
         std::to_string(MaxSyntaxDepth);
}

TokenFilter::TokenFilter(CompilerInstance &Compiler, const Concessions &Granted,
                         ErrorLog &Log)
    : Compiler(Compiler), Granted(Granted), Log(Log),
      StackBase(llvm::getStackPointer()) {}

void TokenFilter::filter(Token &Token) {
  if (!Stopped && isTooDeep(Token)) {
    Log.add(Token.getLocation(), tooDeepMessage());
    Compiler.getDiagnostics().setSuppressAllDiagnostics(true);
    Stopped = true;
  }
  if (Stopped) {
    SourceLocation Location = Token.getLocation();
    Token.startToken();
    Token.setKind(tok::eof);
    return Token.setLocation(Location);
  }
  if (Granted.BothSides.empty() && Granted.InitialisedArrays.empty())
    return;
  Place Here = Place::of(Token.getLocation(), Compiler.getSourceManager());
  forceBothSides(Token, Here);
  hideInitialiser(Token, Here);
}

/// The parser reads "a + b + ..." in a loop, but what follows it recurses.
bool TokenFilter::isTooDeep(const Token &Token) {
  if (Token.isOneOf(tok::semi, tok::comma, tok::l_brace, tok::r_brace))
    ChainedOperators = 0;
  else if (getBinOpPrecedence(Token.getKind(), true, true) != prec::Unknown ||
           Token.isOneOf(tok::period, tok::arrow, tok::l_square))
    ++ChainedOperators;
  uintptr_t Top = llvm::getStackPointer();
  // A balanced expression has more operators than levels.
  return ChainedOperators > 4 * MaxSyntaxDepth ||
         (Top < StackBase && StackBase - Top > ParserStackBytes);
}

/// Clang declares a function while it looks at the "{" or ";" that follows.
void TokenFilter::forceBothSides(const Token &Token, const Place &Here) {
  SemaCUDA &Cuda = Compiler.getSema().CUDA();
  if (Force == Forcing::Ending) {
    Cuda.PopForceHostDevice();
    Force = Forcing::Off;
  }
  if (Force == Forcing::Off && Granted.BothSides.contains(Here)) {
    Cuda.PushForceHostDevice();
    Force = Forcing::InDeclarator;
  }
  if (Force == Forcing::InDeclarator && Token.isOneOf(tok::l_brace, tok::semi))
    Force = Forcing::Ending;
}

void TokenFilter::hideInitialiser(Token &Token, const Place &Here) {
  if (!Array && Granted.InitialisedArrays.contains(Here)) {
    Array = Here;
    OpenBrackets = 1;
  }
  if (!Array)
    return;
  if (Token.is(tok::l_square))
    ++OpenBrackets;
  if (OpenBrackets > 0) {
    OpenBrackets -= Token.is(tok::r_square);
    return;
  }
  Place Length = *std::exchange(Array, std::nullopt);
  SourceLocation Start = Token.getLocation();
  if (!Start.isFileID())
    return;
  const SourceManager &Sources = Compiler.getSourceManager();
  StringRef Text =
      Sources.getBufferData(Sources.getFileID(Start)).substr(Here.Offset);
  size_t Size = zeroInitialiserLength(Text);
  if (Size == 0)
    return;
  SourceLocation Close = Start.getLocWithOffset(Size - 1);
  Hidden[Length] = {Start.getLocWithOffset(Text.find('{')), Close};
  while (Token.getLocation() != Close && Token.isNot(tok::eof))
    Compiler.getPreprocessor().Lex(Token);
  Compiler.getPreprocessor().Lex(Token);
}

} // namespace cudafix
