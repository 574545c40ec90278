#include "Frontend/EarlyHeaders.h"
#include "Frontend/ParsedUnit.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace cudafix {
namespace {

/// Stops at the first use of a declaration that has not been included. Extra
/// overloads that lose change nothing, so only the chosen ones count.
class UseChecker : public ConstDynamicRecursiveASTVisitor {
public:
  explicit UseChecker(const EarlyHeaders &Early) : Early(Early) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    // Clang's <algorithm> repeats these two, which every CUDA file has.
    if (const ValueDecl *Named = Use->getDecl();
        Named->getASTContext().getLangOpts().CUDA &&
        Named->isInStdNamespace() && Named->getIdentifier() &&
        llvm::is_contained({"min", "max"}, Named->getName()))
      return true;
    // A using-declaration may only repeat a name in its own scope.
    const NamedDecl *Found = Use->getFoundDecl(), *Meant = Use->getDecl();
    bool Repeats = Found->getDeclContext()->getRedeclContext()->Equals(
        Meant->getDeclContext()->getRedeclContext());
    return sees(Repeats ? Meant : Found, Use->getLocation());
  }
  bool VisitMemberExpr(const MemberExpr *Use) override {
    return sees(Use->getMemberDecl(), Use->getExprLoc());
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *Use) override {
    return sees(Use->getConstructor(), Use->getLocation());
  }
  bool VisitTagTypeLoc(TagTypeLoc Use) override {
    return sees(Use.getDecl(), Use.getNameLoc());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Use) override {
    return sees(Use.getDecl(), Use.getNameLoc());
  }
  bool VisitUsingTypeLoc(UsingTypeLoc Use) override {
    return sees(Use.getDecl(), Use.getNameLoc());
  }
  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Use) override {
    return sees(Use.getTypePtr()->getTemplateName().getAsTemplateDecl(),
                Use.getTemplateNameLoc());
  }
  /// The file's own function must not be taken for a library's.
  bool VisitFunctionDecl(const FunctionDecl *Own) override {
    const FunctionDecl *First = Own->getFirstDecl();
    return !First->isFromASTFile() || Early.isIncluded(First->getLocation());
  }

private:
  bool sees(const Decl *Used, SourceLocation Use) const {
    return !Used || Early.isIncludedBefore(*Used, Use);
  }

  const EarlyHeaders &Early;
};

} // namespace

EarlyHeaders::EarlyHeaders(const ParsedUnit &Unit, StringRef IndexBytes)
    : Unit(Unit), Index(IndexBytes) {
  for (HeaderId Id : Index.early())
    Headers.try_emplace(Id);
}

const EarlyHeaders::Header *
EarlyHeaders::headerAt(SourceLocation Location) const {
  if (Location.isInvalid())
    return nullptr;
  const SourceManager &Sources = Unit.sources();
  FileID File = Sources.getFileID(Sources.getExpansionLoc(Location));
  auto [Known, IsNew] = ByFile.try_emplace(File);
  if (OptionalFileEntryRef Entry =
          IsNew ? Sources.getFileEntryRefForID(File) : std::nullopt)
    if (auto Found = Headers.find(identify(*Entry)); Found != Headers.end())
      Known->second = &Found->second;
  return Known->second;
}

bool EarlyHeaders::isIncluded(SourceLocation Declared) const {
  const Header *Home = headerAt(Declared);
  return !Home || Home->IncludedAt.isValid();
}

bool EarlyHeaders::isIncludedBefore(const Decl &Declared,
                                    SourceLocation Use) const {
  const SourceManager &Sources = Unit.sources();
  return llvm::any_of(Declared.redecls(), [&](const Decl *Each) {
    const Header *Home = headerAt(Each->getLocation());
    return !Home || (Home->IncludedAt.isValid() &&
                     (!Unit.isUserCode(Use) ||
                      Sources.isBeforeInTranslationUnit(
                          Home->IncludedAt, Sources.getExpansionLoc(Use))));
  });
}

void EarlyHeaders::include(HeaderId Id, SourceLocation Hash) {
  auto Found = Headers.find(Id);
  if (Found == Headers.end() || Found->second.IncludedAt.isValid())
    return;
  Found->second.IncludedAt = Hash;
  MacrosDiffer |= Found->second.IsConfigured;
  for (HeaderId Included : Index.includedBy(Id))
    include(Included, Hash);
}

void EarlyHeaders::InclusionDirective(SourceLocation Hash, const Token &,
                                      StringRef, bool, CharSourceRange,
                                      OptionalFileEntryRef File, StringRef,
                                      StringRef, const Module *, bool,
                                      SrcMgr::CharacteristicKind) {
  if (File)
    include(identify(*File), Hash);
}

bool EarlyHeaders::isSame(const MacroInfo &One, const MacroInfo &Other) const {
  return One.isIdenticalTo(Other, Unit.Preprocessor, /*Syntactically=*/true);
}

void EarlyHeaders::configure(const Token &Name, const MacroInfo &Macro) {
  StringRef Spelled = Name.getIdentifierInfo()->getName();
  // The C library's headers signal to each other through reserved names.
  if (Spelled.starts_with("_") && !Unit.isUserCode(Name.getLocation()))
    return;
  for (HeaderId Id : Index.mentioning(Spelled, Macro.isFunctionLike()))
    Headers.find(Id)->second.IsConfigured = true;
}

void EarlyHeaders::MacroDefined(const Token &Name, const MacroDirective *New) {
  const MacroInfo &Macro = *New->getMacroInfo();
  const MacroDirective *Old = New->getPrevious();
  // assert.h takes its macro away and defines it again.
  if (Old && Old->getMacroInfo() && isSame(*Old->getMacroInfo(), Macro))
    return;
  // As "#define extern extern".
  if (Macro.isObjectLike() && Macro.getNumTokens() == 1 &&
      Macro.tokens().front().getIdentifierInfo() == Name.getIdentifierInfo() &&
      Name.getIdentifierInfo()->isKeyword(Unit.Context.getLangOpts()))
    return;
  configure(Name, Macro);
}

void EarlyHeaders::MacroUndefined(const Token &Name, const MacroDefinition &Old,
                                  const MacroDirective *) {
  if (Old && Unit.isUserCode(Name.getLocation()))
    configure(Name, *Old.getMacroInfo());
}

void EarlyHeaders::use(const Token &Name, const MacroDefinition &Macro) {
  if (!Macro || !Unit.isUserCode(Name.getLocation()))
    return;
  // Several of the C library's headers define the same constants.
  for (const MacroDirective *Each = Macro.getLocalDirective(); Each;
       Each = Each->getPrevious())
    if (const auto *Own = dyn_cast<DefMacroDirective>(Each);
        Own && isIncluded(Own->getLocation()) &&
        isSame(*Own->getInfo(), *Macro.getMacroInfo()))
      return;
  MacrosDiffer = true;
}

bool EarlyHeaders::declarationsDiffer() const {
  UseChecker Uses(*this);
  return !llvm::all_of(Unit.UserDecls,
                       [&](const Decl *Top) { return Uses.TraverseDecl(Top); });
}

} // namespace cudafix
