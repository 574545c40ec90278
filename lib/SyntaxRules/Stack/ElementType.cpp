#include "SyntaxRules/Stack/ElementType.h"
#include "SyntaxRules/Outline.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// What malloc, and so "new" before C++17, aligns to.
constexpr unsigned FundamentalAlignmentBits = 128;

const CXXRecordDecl *classOf(const ASTContext &Context, QualType Type) {
  const CXXRecordDecl *Record =
      Context.getBaseElementType(Type)->getAsCXXRecordDecl();
  return Record ? Record->getDefinition() : nullptr;
}

bool hasOwnAllocator(ASTContext &Context, const CXXRecordDecl &Record) {
  auto Declares = [&](const CXXRecordDecl *Class) {
    return llvm::any_of(
        std::array{OO_New, OO_Array_New, OO_Delete, OO_Array_Delete},
        [&](auto Operator) {
          return !Class
                      ->lookup(
                          Context.DeclarationNames.getCXXOperatorName(Operator))
                      .empty();
        });
  };
  return Declares(&Record) ||
         !Record.forallBases([&](auto *Base) { return !Declares(Base); });
}

bool mayThrowWhenDestroyed(const ASTContext &Context, QualType Type) {
  const CXXRecordDecl *Record = classOf(Context, Type);
  if (!Record || Record->hasTrivialDestructor())
    return false;
  auto Throws = [&](QualType Part) {
    return mayThrowWhenDestroyed(Context, Part);
  };
  const CXXDestructorDecl *Destructor = Record->getDestructor();
  return (Destructor &&
          llvm::is_contained(
              {EST_NoexceptFalse, EST_Dynamic, EST_DependentNoexcept},
              Destructor->getExceptionSpecType())) ||
         llvm::any_of(Record->bases(),
                      [&](auto &Base) { return Throws(Base.getType()); }) ||
         llvm::any_of(Record->fields(),
                      [&](auto *Field) { return Throws(Field->getType()); });
}

/// True if destroying it at most gives memory back.
bool diesUnseen(const ASTContext &Context, QualType Type) {
  const CXXRecordDecl *Record = classOf(Context, Type);
  if (!Record || Record->hasTrivialDestructor())
    return true;
  auto Unseen = [&](QualType Part) { return diesUnseen(Context, Part); };
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record);
  if (Instance && Record->isInStdNamespace() &&
      llvm::is_contained({"basic_string", "vector", "allocator"},
                         Record->getName()))
    return llvm::all_of(Instance->getTemplateArgs().asArray(),
                        [&](const auto &Argument) {
                          // A type that holds a vector of itself is not
                          // followed.
                          QualType Part = Argument.getAsType();
                          const CXXRecordDecl *Class = classOf(Context, Part);
                          return (!Class || Class->hasTrivialDestructor() ||
                                  Class->isInStdNamespace()) &&
                                 Unseen(Part);
                        });
  const CXXDestructorDecl *Destructor = Record->getDestructor();
  return !(Destructor && Destructor->isUserProvided()) &&
         llvm::all_of(Record->bases(),
                      [&](auto &Base) { return Unseen(Base.getType()); }) &&
         llvm::all_of(Record->fields(),
                      [&](auto *Field) { return Unseen(Field->getType()); });
}

} // namespace

bool isStdArray(QualType Type) {
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  return Record && Record->isInStdNamespace() && Record->getName() == "array";
}

QualType elementOf(const ASTContext &Context, QualType Type) {
  if (isStdArray(Type))
    return cast<ClassTemplateSpecializationDecl>(Type->getAsCXXRecordDecl())
        ->getTemplateArgs()[0]
        .getAsType();
  const ArrayType *Array = Context.getAsArrayType(Type);
  return Array ? Array->getElementType() : Type;
}

StringRef whyNewCannotMake(const VarDecl &Variable) {
  ASTContext &Context = Variable.getASTContext();
  if (const CXXRecordDecl *Record = classOf(Context, Variable.getType())) {
    if (hasOwnAllocator(Context, *Record))
      return "its class has an operator new or delete of its own";
    if (const CXXDestructorDecl *Destructor = Record->getDestructor();
        Destructor && Destructor->getAccess() != AS_public)
      return "its destructor is not public";
    if (mayThrowWhenDestroyed(Context, Variable.getType()))
      return "its destructor may throw, which an owner's may not";
  }
  if (llvm::any_of(Variable.attrs(),
                   [](const Attr *Next) { return !isa<AlignedAttr>(Next); }))
    return "it has an attribute that heap storage would lose";
  if (!Variable.getType()->isDependentType() &&
      !Variable.hasDependentAlignment() && !Context.getLangOpts().CPlusPlus17 &&
      Context.toBits(Context.getDeclAlign(&Variable, /*ForAlignof=*/true)) >
          FundamentalAlignmentBits)
    return "heap storage is only aligned that strictly from C++17 on";
  return "";
}

bool hasAttributes(const VarDecl &Variable) {
  if (Variable.hasAttrs())
    return true;
  for (QualType Type = Variable.getType();;) {
    if (const auto *Alias = Type->getAs<TypedefType>()) {
      if (Alias->getDecl()->hasAttr<AlignedAttr>() ||
          Alias->getDecl()->hasAttr<MayAliasAttr>())
        return true;
      Type = Alias->desugar();
    } else if (const ArrayType *Array = Type->getAsArrayTypeUnsafe()) {
      Type = Array->getElementType();
    } else {
      return false;
    }
  }
}

bool asksForCaller(const CXXConstructorDecl &Constructor) {
  return llvm::any_of(Constructor.parameters(), [](const ParmVarDecl *Each) {
    return anyWithin(Each->getInit(), llvm::IsaPred<SourceLocExpr>) ||
           Each->getType().getAsString().find("source_location") !=
               std::string::npos;
  });
}

bool canLiveInVector(const ASTContext &Context, QualType Element) {
  const CXXRecordDecl *Record = classOf(Context, Element);
  // Before C++11 a vector copies one element, and does not construct each.
  if (Record && !Context.getLangOpts().CPlusPlus11 && !Record->isPOD())
    return false;
  if (Record && llvm::any_of(Record->ctors(), [](const auto *Constructor) {
        return Constructor->isDefaultConstructor() &&
               (Constructor->getAccess() != AS_public ||
                asksForCaller(*Constructor));
      }))
    return false;
  return diesUnseen(Context, Element);
}

} // namespace cudafix::syntax
