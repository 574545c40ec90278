// Types: their layout, their spelling, and the library containers among them.
#include "Lower/Lowering.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudafix {
namespace {

Container modelOf(const RecordDecl &Record) {
  if (!isa<ClassTemplateSpecializationDecl>(Record))
    return Container::None;
  if (Record.isInStdNamespace())
    return llvm::StringSwitch<Container>(Record.getName())
        .Case("vector", Container::Vector)
        .Case("array", Container::FixedArray)
        .Cases(
            {"unique_ptr", "shared_ptr", "__shared_ptr", "__shared_ptr_access"},
            Container::SmartPointer)
        .Default(Container::None);
  if (!StringRef(Record.getQualifiedNameAsString()).starts_with("thrust::"))
    return Container::None;
  return llvm::StringSwitch<Container>(Record.getName())
      .Case("host_vector", Container::Vector)
      .Case("device_vector", Container::DeviceVector)
      .Default(Container::None);
}

/// Null unless the deleter has no state, and one call operator with a body.
const CXXMethodDecl *deleterOf(const RecordDecl &Record) {
  if (Record.getName() != "unique_ptr")
    return nullptr;
  const CXXRecordDecl *Class =
      llvm::cast<ClassTemplateSpecializationDecl>(Record)
          .getTemplateArgs()[1]
          .getAsType()
          ->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || !Class->isEmpty() ||
      Class->isInStdNamespace() || Class->isLambda())
    return nullptr;
  const auto *Call =
      Class->getDefinition()
          ->lookup(Record.getASTContext().DeclarationNames.getCXXOperatorName(
              OO_Call))
          .find_first<CXXMethodDecl>();
  return Call && Call->hasBody() && Call->getNumParams() == 1 &&
                 Call->getParamDecl(0)->getType()->isPointerType()
             ? Call
             : nullptr;
}

bool mentionsTemplateArgument(QualType Source) {
  while (!Source->getAs<SubstTemplateTypeParmType>()) {
    if (const auto *Alias = Source->getAs<TypedefType>()) {
      // A member alias of a class template names one instantiation's type.
      return isa<ClassTemplateSpecializationDecl>(
          Alias->getDecl()->getDeclContext());
    }
    if (!Source->isPointerType())
      return Source->getAsCXXRecordDecl() &&
             isa<ClassTemplateSpecializationDecl>(Source->getAsCXXRecordDecl());
    Source = Source->getPointeeType();
  }
  return true;
}

} // namespace

std::string Lowering::spelling(QualType Source) const {
  Source = Source.getLocalUnqualifiedType();
  if (const auto *Argument = dyn_cast<SubstTemplateTypeParmType>(Source)) {
    const TemplateTypeParmDecl *Parameter = Argument->getReplacedParameter();
    bool Named = Unit.isUserCode(Parameter->getLocation()) &&
                 !Parameter->isImplicit() && !Parameter->isParameterPack();
    return Named ? Parameter->getName().str() : "";
  }
  if (const auto *Pointer = dyn_cast<PointerType>(Source);
      Pointer && mentionsTemplateArgument(Source)) {
    std::string Pointee = spelling(Pointer->getPointeeType());
    return Pointee.empty() ? "" : Pointee + " *";
  }
  if (mentionsTemplateArgument(Source) || Source->hasUnnamedOrLocalType())
    return "";
  return Source.getAsString(Context.getPrintingPolicy());
}

void Lowering::describeRecord(Type &Result, const RecordDecl &Record) {
  Result.Model = modelOf(Record);
  if (Result.Model != Container::None) {
    const TemplateArgument &First =
        llvm::cast<ClassTemplateSpecializationDecl>(Record)
            .getTemplateArgs()[0];
    QualType Held = First.getAsType();
    if (Result.Model == Container::SmartPointer && Held->isArrayType())
      Held = Context.getAsArrayType(Held)->getElementType();
    // std::vector<bool> packs its elements.
    if (Result.Model == Container::Vector && Held->isBooleanType())
      Result.Model = Container::None;
    Result.Element = type(Held);
    if (const CXXMethodDecl *Deleter = deleterOf(Record))
      Result.Deleter = function(Deleter);
    if (Result.Model == Container::Vector) {
      const CXXRecordDecl *Allocator =
          llvm::cast<ClassTemplateSpecializationDecl>(Record)
              .getTemplateArgs()[1]
              .getAsType()
              ->getAsCXXRecordDecl();
      Result.CustomAllocator = !Allocator || !Allocator->isInStdNamespace();
    }
    return;
  }
  if (!Result.Size || Record.isLambda() ||
      (!Unit.isUserCode(Record.getLocation()) &&
       !Record.isAnonymousStructOrUnion() &&
       !Record.getDeclContext()->getRedeclContext()->isTranslationUnit()))
    return;

  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Record)) {
    for (const CXXBaseSpecifier &Base : Class->bases()) {
      if (Base.isVirtual())
        continue;
      Variable &Part = Code.Variables.emplace_back();
      Part.Kind = Storage::Field;
      Part.Ty = type(Base.getType());
      Part.Offset =
          Context.getASTRecordLayout(Class)
              .getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
              .getQuantity();
      Result.Fields.push_back(&Part);
    }
    if (const CXXDestructorDecl *Destructor = Class->getDestructor();
        Destructor && Destructor->isUserProvided())
      Result.Destructor = function(Destructor);
  }
  for (const FieldDecl *Field : Record.fields())
    if (!Field->isBitField())
      Result.Fields.push_back(variable(Field));
}

const Type *Lowering::type(QualType Source) {
  if (Source.isNull())
    Source = Context.VoidTy;
  if (const Type *Known = Types.lookup(Source))
    return Known;
  Type &Result = Code.Types.emplace_back();
  Types[Source] = &Result;

  Result.Const = Source.isConstQualified();
  Result.Volatile = Source.isVolatileQualified();
  Result.Reference = Source->isReferenceType();
  if (Source->isPlaceholderType() || Source->isDependentType() ||
      Source->isFunctionType() || Source->isUndeducedType())
    return &Result;
  Result.Name =
      Code.keep(Source.getCanonicalType().getUnqualifiedType().getAsString(
          Context.getPrintingPolicy()));
  const RecordDecl *Record =
      Source->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (!Source->isIncompleteType() && Source->isConstantSizeType() &&
      !(Record && Record->isInvalidDecl()))
    Result.Size = Context.getTypeSizeInChars(Source).getQuantity();
  Result.Spelling = Code.keep(spelling(Source));

  if (Source->isIntegralOrEnumerationType()) {
    Result.Kind = TypeKind::Integer;
    Result.Signed = Source->isSignedIntegerOrEnumerationType();
  } else if (Source->isRealFloatingType()) {
    Result.Kind = TypeKind::Float;
  } else if (Source->isPointerType() || Result.Reference) {
    Result.Kind = TypeKind::Pointer;
    Result.Size = Context.getTypeSizeInChars(Context.VoidPtrTy).getQuantity();
    Result.Element = type(Source->getPointeeType());
  } else if (const ArrayType *Array = Context.getAsArrayType(Source)) {
    Result.Kind = TypeKind::Array;
    Result.Element = type(Array->getElementType());
  } else if (Record) {
    Result.Kind = TypeKind::Record;
    describeRecord(Result, *Record);
  }
  return &Result;
}

} // namespace cudafix
