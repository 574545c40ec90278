// PyTorch's tensors. A tensor is one pointer to its implementation, and that
// decides both numel() and the buffer that data_ptr<T>() gives.
#include "Engine/Interpreter.h"

namespace cudafix {

const Value *Interpreter::tensorCall(const Node &Expr, const Function &Callee,
                                     const Value *This) {
  bool Counts = Callee.Name == "numel";
  bool Points = Callee.Name.ends_with("data_ptr") &&
                Expr.Ty->Kind == TypeKind::Pointer && Expr.Ty->Element->Size;
  const Object *Implementation =
      Store.read(*field(This, 0, 8), &PointerType)->Target;
  // The methods that change a tensor in place end in an underscore.
  if (Callee.Name.ends_with("_"))
    Tensors.erase(Implementation);
  if (!Implementation || Implementation->isNowhere() || !(Counts || Points))
    return nullptr;
  Tensor &Known = Tensors[Implementation];
  if (!Known.Count)
    Known.Count =
        Atoms.fresh({.Varies = isRepeated(), .Range = {0, INT64_MAX}});
  if (Counts)
    return relabel(Expr, Store.keep({*Known.Count}));
  Object *&Buffer = Known.Buffers[Expr.Ty->Element->Name];
  if (!Buffer) {
    Buffer = Store.createGiven(ObjectKind::Unknown);
    Buffer->Made = now(&Expr);
    Buffer->Ty = Expr.Ty->Element;
    Buffer->Size = *Known.Count * Buffer->Ty->Size;
  }
  return relabel(Expr, Store.pointerTo(Buffer));
}

} // namespace cudafix
