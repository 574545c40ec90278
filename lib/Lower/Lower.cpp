#include "Lower/Lower.h"
#include "Frontend/ParsedUnit.h"

namespace cudafix {

UnitSummary summarise(const ParsedUnit &Unit) {
  return {Unit.Command.File, Unit.Command.Target};
}

} // namespace cudafix
