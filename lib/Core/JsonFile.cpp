#include "Core/JsonFile.h"
#include "Core/Limits.h"
#include "Core/Text.h"
#include "llvm/Support/MemoryBuffer.h"

using llvm::StringRef;

namespace cudafix {

/// llvm::json::parse recurses without a limit.
static bool nestsTooDeeply(StringRef Text) {
  unsigned Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size() && Depth <= MaxBracketDepth; ++At) {
    if (Text[At] == '"')
      InString = !InString;
    else if (InString)
      At += Text[At] == '\\';
    else if (Text[At] == '[' || Text[At] == '{')
      ++Depth;
    else if (Depth > 0 && (Text[At] == ']' || Text[At] == '}'))
      --Depth;
  }
  return Depth > MaxBracketDepth;
}

llvm::Expected<llvm::json::Value> parseJson(StringRef Text) {
  if (nestsTooDeeply(Text))
    return llvm::createStringError("brackets nest deeper than the limit of %u",
                                   MaxBracketDepth);
  return llvm::json::parse(Text);
}

llvm::Expected<llvm::json::Value> readJsonFile(StringRef Path) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::errorCodeToError(Buffer.getError());
  StringRef Text = (*Buffer)->getBuffer();
  return parseJson(Text.drop_front(textStart(Text)));
}

} // namespace cudafix
