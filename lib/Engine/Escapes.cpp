// Escape analysis: where each pointer was stored, and when it left the
// engine's sight. A rule may say that nothing wrote or released a buffer only
// if the buffer has not escaped.
#include "Engine/Memory.h"

namespace cudafix {
namespace {

bool mayBe(const Object &Pointed, const Object &Wanted) {
  return &Pointed == &Wanted ||
         llvm::any_of(Pointed.Alternatives, [&](const Alternative &Each) {
           return Each.Pointer->Target == &Wanted;
         });
}

bool isKnown(const Object *Pointed) {
  return Pointed && (Pointed->Alternatives.empty()
                         ? Pointed->Kind != ObjectKind::Unknown
                         : llvm::all_of(Pointed->Alternatives,
                                        [](const Alternative &Each) {
                                          return isKnown(Each.Pointer->Target);
                                        }));
}

/// Takes the chosen pointers off the holder's list.
std::vector<Object *>
takePointees(Object &Holder,
             llvm::function_ref<bool(const StoredPointer &)> Chosen) {
  std::vector<Object *> Taken;
  std::erase_if(Holder.Pointees, [&](const StoredPointer *Each) {
    if (Chosen(*Each))
      Taken.push_back(Each->Target);
    return Chosen(*Each);
  });
  return Taken;
}

} // namespace

void Memory::noteStore(const Value &Address, int64_t Size, Object &Target) {
  for (const Alternative &Each : Target.Alternatives)
    noteStore(Address, Size, *Each.Pointer->Target);
  Object &Holder = *Address.Target;
  if (Holder.Escaped)
    return escape({.Target = &Target});
  const StoredPointer &Stored = Run.StoredPointers.emplace_back(
      StoredPointer{&Holder, &Target, rangeOf(Address, Size), Run.Clock,
                    Along ? *Along : nullptr});
  Target.Holders.push_back(&Stored);
  if (Holder.Initial && Holder.Pointees.empty())
    GlobalHolders.push_back(&Holder);
  if (llvm::none_of(Holder.Pointees, [&](const StoredPointer *Each) {
        return Each->Target == &Target && Each->Bytes == Stored.Bytes;
      }))
    Holder.Pointees.push_back(&Stored);
}

/// A pointer escapes when a read that may be of it gives something else.
void Memory::noteRead(const Value &Address, const Type &Ty,
                      const Value &Result) {
  ByteRange Bytes = rangeOf(Address, Ty.Size);
  for (Object *Lost :
       takePointees(*Address.Target, [&](const StoredPointer &Each) {
         bool Exact = Each.Bytes == Bytes && Address.Number.constant();
         if (!overlap(Each.Bytes, Bytes) ||
             (Ty.Kind != TypeKind::Pointer && !Exact) ||
             (Result.Target && mayBe(*Result.Target, *Each.Target)))
           return false;
         return !Exact || !isKnown(Result.Target);
       }))
    escape({.Target = Lost});
}

void Memory::allowUnseenWrites(const Value &Pointer) {
  Object *Target = Pointer.Target;
  if (!Target || Target->isNowhere())
    return;
  for (const Alternative &Each : Target->Alternatives)
    allowUnseenWrites(*Each.Pointer);
  if (!Target->UnseenWritesFrom)
    Target->UnseenWritesFrom = Run.Clock;
  escapeContents(Pointer);
}

void Memory::escape(const Value &Pointer) {
  Object *Target = Pointer.Target;
  if (!Target || Target->isNowhere())
    return;
  for (const Alternative &Each : Target->Alternatives)
    escape(*Each.Pointer);
  // A struct is a temporary until its constructor has run.
  if ((Target->Kind == ObjectKind::Variable ||
       (Target->Kind == ObjectKind::Temporary && Target->Ty &&
        !Target->Ty->Fields.empty())) &&
      Target->Memory == Space::Host)
    EscapedVariables.insert(Target);
  // One member of a struct gives no access to the others.
  Target->Escaped |= ByteRange(Pointer.Low, Pointer.High) == AllBytes ||
                     Target->Allocator >= Family::Device;
  allowUnseenWrites(Pointer);
}

void Memory::escapeContents(const Value &Address) {
  if (!Address.Target)
    return;
  for (const Alternative &Each : Address.Target->Alternatives)
    escapeContents(*Each.Pointer);
  for (Object *Lost :
       takePointees(*Address.Target, [&](const StoredPointer &Each) {
         return overlap(Each.Bytes, {Address.Low, Address.High});
       }))
    escape({.Target = Lost});
}

void Memory::escapeGlobalPointers() {
  for (Object *Holder : std::exchange(GlobalHolders, {}))
    escapeContents({.Target = Holder});
}

} // namespace cudafix
