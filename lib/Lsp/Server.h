// Serves the Language Server Protocol. The server itself only keeps the open
// texts and their last results. Each analysis runs in a forked worker, so a
// crash or a leak ends with it.
#ifndef CUDAFIX_LSP_SERVER_H
#define CUDAFIX_LSP_SERVER_H

#include "Lsp/Queries.h"

namespace cudafix::lsp {

/// Reads stdin until the client exits. True if it asked for a shutdown first.
bool serve(const ServerOptions &Options);

} // namespace cudafix::lsp

#endif
