// The library calls whose use of the memory that they are given is known.
#include "Cuda/CallKinds.h"
#include "Engine/Interpreter.h"

namespace cudafix {
namespace {

bool isSmallFloat(const Type *Ty) {
  return Ty && Ty->Kind == TypeKind::Record &&
         (Ty->Name.starts_with("__half") ||
          Ty->Name.starts_with("__nv_bfloat"));
}

} // namespace

bool Interpreter::accessSmallFloat(const Node &Site, const Value *Address,
                                   const Type *Ty, bool Reads, bool Writes) {
  if (!onDevice() || !isSmallFloat(Ty) || !Address->Target)
    return false;
  if (Reads)
    noteAccess(Site, Address, Ty, false);
  if (Writes) {
    noteAccess(Site, Address, Ty, true);
    Store.forgetBytes(*Address, Ty->Size, {true});
  }
  return true;
}

void Interpreter::noteLibraryUses(const Node &Site, const Function &Callee,
                                  Values Arguments) {
  for (auto [Parameter, Given] : llvm::zip(Callee.Parameters, Arguments)) {
    const Value *Pointer = Given;
    bool Reads = Parameter->Ty->Kind == TypeKind::Pointer &&
                 readsBuffer(Callee.Name, Parameter->Name,
                             Parameter->Ty->Element->Const);
    if (std::optional<Atom> Handle = Given->Number.atom();
        Handle && onDevice() && Callee.Name.starts_with("tex")) {
      Pointer = Textures.lookup(*Handle);
      Reads = true;
    } else if (onDevice() && !Reads) {
      continue;
    }
    if (!Pointer || !Pointer->Target)
      continue;
    bool Needs =
        !onDevice() &&
        (needsBuffer(Callee.Name, Parameter->Name) ||
         (MeasuredWorkspace && Parameter->Name.starts_with("externalBuffer")));
    Run.LibraryUses.push_back({now(&Site), Pointer, Reads, Needs});
    for (const Alternative &Each : Pointer->Target->Alternatives) {
      Moment At = now(&Site);
      At.Along = Paths.extend(At, Each.When);
      Run.LibraryUses.push_back({At, Store.resolve(*Pointer, Each), Reads});
    }
  }
}

/// cuSOLVER's dense routines answer with an int that counts elements. Where
/// they mean bytes, they answer with a size_t.
void Interpreter::noteWorkspaceLength(const Node &Site, const Function &Query,
                                      Values Arguments) {
  const Type *Answer =
      Query.Parameters.empty() ? nullptr : Query.Parameters.back()->Ty->Element;
  if (Query.Name.starts_with("cusolverDn") && Answer && Answer->Name == "int" &&
      Arguments.back()->Target && !Arguments.back()->Target->isNowhere())
    Run.WorkspaceLengths[Store.read(*Arguments.back(), Answer)->Number] = &Site;
}

void Interpreter::noteTileAccesses(const Node &Expr, const Function &Callee,
                                   Values Arguments) {
  // Only the first element is noted, which is enough to show a missing barrier.
  auto Touch = [&](size_t Index, bool Writes) {
    const Type *Element = Callee.Parameters[Index]->Ty->Element;
    if (Element && Element->Size)
      noteAccess(Expr, Arguments[Index], Element, Writes);
  };
  if (!Running || Callee.Parameters.size() < 3 || Arguments.size() < 3)
    return;
  if (Callee.Name == "memcpy_async" && Callee.Namespace == "cuda" &&
      !Callee.Parameters[0]->Ty->Reference &&
      Callee.Parameters.back()->Ty->Name.contains("thread_scope_thread")) {
    Touch(1, false);
    Touch(0, true);
  } else if (Callee.Name == "store_matrix_sync" ||
             Callee.Name == "load_matrix_sync") {
    bool Stores = Callee.Name.starts_with("store");
    if (const Object *Tile = Arguments[Stores ? 0 : 1]->Target;
        Tile && Tile->Memory == Space::Shared) {
      meet(Expr, Barrier::Warp);
      Touch(Stores ? 0 : 1, Stores);
    }
  }
}

const Value *Interpreter::createTexture(const Node &Expr, Values Arguments) {
  const Type *Description = Expr.child(2)->Ty->Element;
  const Value *Kind =
      Description ? member(Arguments[1], Description, {"resType"}) : nullptr;
  // These are cudaResourceTypeLinear and cudaResourceTypePitch2D.
  if (!Kind || (Kind->Number != 2 && Kind->Number != 3))
    return nullptr;
  // In both, the pointer comes first.
  const Value *Pointer =
      Store.read(*member(Arguments[1], Description, {"res"}), &PointerType);
  if (!Pointer->Target || !Pointer->Target->isAllocated())
    return nullptr;
  // The texture keeps the buffer in use, but cannot write to it.
  noteExposure(*Pointer->Target);
  Pointer->Target->Escaped = true;
  const Value *Handle = Store.unknown(&LengthType, {isRepeated()});
  Textures[*Handle->Number.atom()] = Pointer;
  store(Expr, Arguments[0], &LengthType, Handle);
  return status(Expr);
}

} // namespace cudafix
