// Source lines under a finding: the place marked, and the repair previewed.
#ifndef CUDAFIX_REPORT_EXCERPT_H
#define CUDAFIX_REPORT_EXCERPT_H

#include "Report/Sources.h"
#include "llvm/Support/raw_ostream.h"

namespace cudafix {

/// The first line of Where, underlined.
void printExcerpt(const Span &Where, Sources &Text, llvm::raw_ostream &OS);

/// The lines that Repair changes, old and new, in at most MaxPlaces places.
/// Files other than Home are named.
void printPreview(const Fix &Repair, llvm::StringRef Home, size_t MaxPlaces,
                  Sources &Text, llvm::raw_ostream &OS);

} // namespace cudafix

#endif
