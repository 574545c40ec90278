#include "IR/Schedule.h"
#include "llvm/ADT/STLExtras.h"
#include <queue>

namespace cudafix::ir {
namespace {

using Edges = std::vector<std::vector<uint32_t>>;

/// Latches lists, for each block, the sources of the back edges to it.
void classifyEdges(const Edges &Successors, uint32_t Entry, Edges &Forward,
                   Edges &Latches) {
  enum class State { New, Open, Done };
  std::vector<State> States(Successors.size(), State::New);
  std::vector<std::pair<uint32_t, size_t>> Stack{{Entry, 0}};
  States[Entry] = State::Open;
  while (!Stack.empty()) {
    uint32_t From = Stack.back().first;
    if (Stack.back().second == Successors[From].size()) {
      States[From] = State::Done;
      Stack.pop_back();
      continue;
    }
    uint32_t To = Successors[From][Stack.back().second++];
    if (States[To] == State::Open)
      Latches[To].push_back(From);
    else
      Forward[From].push_back(To);
    if (States[To] == State::New) {
      States[To] = State::Open;
      Stack.emplace_back(To, 0);
    }
  }
}

std::vector<uint32_t> sortTopologically(const Edges &Forward,
                                        const Edges &Predecessors,
                                        uint32_t Entry) {
  std::vector<uint32_t> Order;
  std::vector<size_t> Arrived(Forward.size());
  std::priority_queue<uint32_t> Ready;
  for (Ready.push(Entry); !Ready.empty();) {
    Order.push_back(Ready.top());
    Ready.pop();
    for (uint32_t To : Forward[Order.back()])
      if (++Arrived[To] == Predecessors[To].size())
        Ready.push(To);
  }
  return Order;
}

} // namespace

std::optional<Schedule> schedule(const Edges &Successors, uint32_t Entry) {
  Edges Forward(Successors.size()), Latches(Successors.size());
  classifyEdges(Successors, Entry, Forward, Latches);
  Edges Predecessors(Successors.size());
  for (uint32_t From = 0; From < Forward.size(); ++From)
    for (uint32_t To : Forward[From])
      Predecessors[To].push_back(From);
  Schedule Result{sortTopologically(Forward, Predecessors, Entry)};

  // A block's key is the ranks of the headers around it, and then its own.
  std::vector<uint32_t> Rank(Successors.size()), Size(Successors.size());
  for (auto [Index, Each] : llvm::enumerate(Result.Order))
    Rank[Each] = Index;
  Edges Keys(Successors.size());
  for (uint32_t Header : Result.Order) {
    Keys[Header].push_back(Rank[Header]);
    std::vector<uint32_t> Pending = Latches[Header];
    Size[Header] = !Pending.empty();
    while (!Pending.empty()) {
      uint32_t Member = Pending.back();
      Pending.pop_back();
      if (Rank[Member] < Rank[Header])
        return std::nullopt;
      if (!Keys[Member].empty() && Keys[Member].back() == Rank[Header])
        continue;
      Keys[Member].push_back(Rank[Header]);
      ++Size[Header];
      llvm::append_range(Pending, Predecessors[Member]);
      llvm::append_range(Pending, Latches[Member]);
    }
  }
  llvm::sort(Result.Order,
             [&](uint32_t A, uint32_t B) { return Keys[A] < Keys[B]; });
  for (auto [Index, Each] : llvm::enumerate(Result.Order))
    if (Size[Each])
      Result.Loops.emplace_back(Index, Index + Size[Each]);
  return Result;
}

} // namespace cudafix::ir
