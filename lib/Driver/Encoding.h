// Turns what an analysis takes and gives into bytes, for workers and the cache.
#ifndef CUDAFIX_DRIVER_ENCODING_H
#define CUDAFIX_DRIVER_ENCODING_H

#include "Core/Bytes.h"
#include "Core/CompileCommand.h"
#include "Core/Coverage.h"
#include "Core/Finding.h"
#include "Core/Settings.h"

namespace cudafix {

void encode(ByteWriter &Out, const std::vector<Edit> &Edits);
void encode(ByteWriter &Out, const std::vector<Note> &Notes);
void encode(ByteWriter &Out, const std::vector<Finding> &Findings);
void encode(ByteWriter &Out, const Coverage &Covered);
void decode(ByteReader &In, std::vector<Edit> &Edits);
void decode(ByteReader &In, std::vector<Note> &Notes);
void decode(ByteReader &In, std::vector<Finding> &Findings);
void decode(ByteReader &In, Coverage &Covered);

/// For cache keys, which are never decoded.
void encode(ByteWriter &Out, const Settings &Chosen);
void encode(ByteWriter &Out, const CompileCommand &Command);

} // namespace cudafix

#endif
