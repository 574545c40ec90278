// The vocabulary that rules speak: where a fault is, and how to repair it.
#ifndef CUDAFIX_CORE_FINDING_H
#define CUDAFIX_CORE_FINDING_H

#include <compare>
#include <optional>
#include <string>
#include <vector>

namespace cudafix {

/// Bytes [Begin, End) of a file, named by its real, absolute path.
struct Span {
  std::string File;
  unsigned Begin = 0;
  unsigned End = 0;

  auto operator<=>(const Span &) const = default;
};

/// Text uses "\n"; Patch converts it to the file's own line ending.
struct Edit {
  Span Range;
  std::string Text;

  auto operator<=>(const Edit &) const = default;
};

/// What must stand above a fix's edits in File. Patch adds each need once.
struct Need {
  std::string File;
  /// Spelled with their delimiters, as "<vector>".
  std::vector<std::string> Includes;
  /// Names Code, such as the check macro. Both are empty for includes alone.
  std::string Name;
  /// In a project, Code and its Includes go into one shared header instead.
  std::string Code;
  /// If set, Code stays in File, below the definition of this macro.
  std::string Below;

  auto operator<=>(const Need &) const = default;
};

enum class Safety { Safe, Unsafe };

/// Applied whole or not at all. An edit that two fixes share is made once.
struct Fix {
  Safety Level = Safety::Safe;
  /// An imperative phrase, as "pass the size in bytes".
  std::string Summary;
  std::vector<Edit> Edits;
  std::vector<Need> Needs;
  /// True when a run that was clean must print the same afterwards.
  bool KeepsBehaviour = false;

  bool operator==(const Fix &) const = default;
};

struct Note {
  Span Where;
  std::string Message;

  bool operator==(const Note &) const = default;
};

struct Finding {
  std::string Rule;
  Span Where;
  std::string Message;
  std::vector<Note> Notes;
  std::optional<Fix> Repair;
  /// Why there is no Repair.
  std::string Declined;

  bool operator==(const Finding &) const = default;
};

} // namespace cudafix

#endif
