// Variables and functions: their identity across files, and their text.
#include "Edit/SourceSpan.h"
#include "Lower/Lowering.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudafix {
namespace {

/// Projects bundle OpenGL's headers, and old C calls POSIX without its own.
bool isOfSystem(const FunctionDecl &Declared) {
  if (Declared.hasBody() || !Declared.getIdentifier())
    return false;
  if (Declared.isImplicit())
    return llvm::is_contained({"access", "close", "getopt", "getpid",
                               "gettimeofday", "lseek", "open", "read", "sleep",
                               "unlink", "usleep", "write"},
                              Declared.getName());
  const SourceManager &Sources = Declared.getASTContext().getSourceManager();
  return Declared.getName().starts_with("gl") &&
         llvm::sys::path::filename(
             llvm::sys::path::parent_path(Sources.getFilename(
                 Sources.getFileLoc(Declared.getLocation())))) == "GL";
}

Storage storageOf(const VarDecl &Declared) {
  if (isa<ParmVarDecl>(Declared))
    return Storage::Parameter;
  if (Declared.hasAttr<CUDASharedAttr>())
    return Declared.hasExternalStorage() ? Storage::DynamicShared
                                         : Storage::Shared;
  if (hasAnnotation(Declared, "managed"))
    return Storage::Managed;
  auto Written = [](const Attr *Space) {
    return Space && !Space->isImplicit();
  };
  if (Written(Declared.getAttr<CUDADeviceAttr>()) ||
      Written(Declared.getAttr<CUDAConstantAttr>()))
    return Storage::Device;
  return Declared.hasGlobalStorage() ? Storage::Global : Storage::Local;
}

Side sideOf(const FunctionDecl &Declared) {
  if (Declared.hasAttr<CUDAGlobalAttr>())
    return Side::Kernel;
  if (!Declared.hasAttr<CUDADeviceAttr>())
    return Side::Host;
  return Declared.hasAttr<CUDAHostAttr>() ? Side::Both : Side::Device;
}

StringRef outermostNamespace(const FunctionDecl &Declared) {
  const DeclContext *Outermost = nullptr;
  for (const DeclContext *Scope = Declared.getDeclContext();
       !Scope->isTranslationUnit(); Scope = Scope->getParent())
    if (!Scope->isTransparentContext())
      Outermost = Scope;
  const auto *Space = dyn_cast_or_null<NamespaceDecl>(Outermost);
  return Space ? Space->getName() : "";
}

} // namespace

StringRef Lowering::key(const ValueDecl &Declared) {
  if (!Declared.isExternallyVisible())
    return {};
  const auto *Callable = dyn_cast<FunctionDecl>(&Declared);
  if (Callable && (Callable->isExternC() || Callable->isMain()))
    return Code.keep(Callable->getNameAsString());
  if (Declared.getParentFunctionOrMethod())
    return {};
  std::string Key;
  llvm::raw_string_ostream Out(Key);
  Declared.getNameForDiagnostic(Out, Context.getPrintingPolicy(), true);
  if (Callable)
    Out << Callable->getType().getCanonicalType();
  return Code.keep(Key);
}

Place Lowering::typeText(const DeclaratorDecl &Declared) {
  if (!Declared.getTypeSourceInfo() ||
      Declared.getType()->getContainedAutoType())
    return {};
  Place Text = editablePlace(
      Declared.getTypeSourceInfo()->getTypeLoc().getSourceRange());
  if (isa<ParmVarDecl>(Declared))
    return Text;
  const SourceManager &Sources = Unit.sources();
  auto Next = [&](SourceLocation Token) {
    return Lexer::findNextToken(Token, Sources, Context.getLangOpts());
  };
  std::optional<Token> Name = Next(Declared.getTypeSpecEndLoc());
  std::optional<Token> After = Next(Declared.getEndLoc());
  bool Alone = Name && Name->getLocation() == Declared.getLocation() && After &&
               After->is(tok::semi);
  return Alone ? Text : Place();
}

const Variable *Lowering::variable(const ValueDecl *Declared) {
  if (const Variable *Known = Variables.lookup(Declared->getCanonicalDecl()))
    return Known;
  Variable &Result = Code.Variables.emplace_back();
  Variables[Declared->getCanonicalDecl()] = &Result;

  const auto *Var = dyn_cast<VarDecl>(Declared);
  if (const VarDecl *Definition = Var ? Var->getDefinition() : nullptr)
    Declared = Var = Definition;
  if (Declared->getIdentifier())
    Result.Name = Code.keep(Declared->getName());
  bool IsUsers = Unit.isUserCode(Declared->getLocation());
  if (IsUsers)
    Result.Where = place(reportSpan(Unit, Declared->getLocation()));
  Result.Ty = type(Declared->getType());
  if (const auto *Typed = dyn_cast<DeclaratorDecl>(Declared);
      Typed && IsUsers && Result.Ty->Kind == TypeKind::Integer)
    Result.TypeText = typeText(*Typed);

  if (const auto *Field = dyn_cast<FieldDecl>(Declared)) {
    Result.Kind = Storage::Field;
    Result.Key = IsUsers ? key(*Field) : "";
    if (!Field->getParent()->isInvalidDecl())
      Result.Offset = Context.getFieldOffset(Field) / Context.getCharWidth();
  } else if (Var) {
    Result.Kind = storageOf(*Var);
    Result.HasAttribute =
        IsUsers &&
        llvm::any_of(Var->attrs(),
                     llvm::IsaPred<AliasAttr, AsmLabelAttr, CleanupAttr,
                                   SectionAttr, WeakAttr>);
    if (Var->hasGlobalStorage()) {
      Result.Key = key(*Var);
      Result.Defined = IsUsers && Var->hasDefinition();
    }
    // A lambda may use a local constant without capturing it.
    if (IsUsers && Var->getAnyInitializer() &&
        Result.Kind != Storage::Parameter &&
        (Var->hasGlobalStorage() ||
         Var->isUsableInConstantExpressions(Context))) {
      Result.Initial = outsideGraph(Var->getAnyInitializer());
      Result.Initialiser =
          &Code.Graphs.emplace_back(buildGraph(*Result.Initial));
      Result.Defined = true;
    }
  }
  return &Result;
}

Prototype Lowering::prototype(const FunctionDecl &Declared) {
  Prototype Result;
  for (const ParmVarDecl *Parameter : Declared.parameters()) {
    Place Whole = editablePlace(Parameter->getSourceRange());
    Result.Parameters.push_back(Whole);
    Result.Names.push_back(Parameter->getIdentifier()
                               ? editablePlace(Parameter->getLocation())
                               : Place{Whole.File, Whole.End, Whole.End});
  }
  return Result;
}

bool Lowering::testsArchitecture(const FunctionDecl &Defined) const {
  const SourceManager &Sources = Unit.sources();
  CharSourceRange Body = Sources.getExpansionRange(Defined.getSourceRange());
  auto [File, Begin] = Sources.getDecomposedLoc(Body.getBegin());
  StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), Context.getLangOpts(),
            Text.begin(), Text.begin() + Begin, Text.end());
  bool InDirective = false;
  for (Token Next;
       !Raw.LexFromRawLexer(Next) && Next.getLocation() < Body.getEnd();) {
    if (Next.isAtStartOfLine())
      InDirective = Next.is(tok::hash);
    if (InDirective && Next.is(tok::raw_identifier) &&
        Next.getRawIdentifier().starts_with("__CUDA_ARCH_"))
      return true;
  }
  return false;
}

void Lowering::addVirtualMethods(const CXXConstructorDecl &Constructor) {
  auto *Result = const_cast<Function *>(function(&Constructor));
  if (Result->Library || !Result->VirtualMethods.empty())
    return;
  for (const CXXMethodDecl *Method : Constructor.getParent()->methods())
    if (Method->isVirtual())
      Result->VirtualMethods.push_back(function(Method));
}

const Function *Lowering::function(const FunctionDecl *Declared) {
  if (const Function *Known = Functions.lookup(Declared->getCanonicalDecl()))
    return Known;
  Function &Result = Code.Functions.emplace_back();
  Functions[Declared->getCanonicalDecl()] = &Result;

  const FunctionDecl *Defined = nullptr;
  if (Declared->hasBody(Defined))
    Declared = Defined;
  Result.Name = Code.keep(
      isa<CXXConstructorDecl>(Declared)
          ? llvm::cast<CXXMethodDecl>(Declared)->getParent()->getNameAsString()
          : Declared->getNameAsString());
  Result.Library = !Unit.isUserCode(Declared->getLocation()) ||
                   Declared->getBuiltinID() != 0 || isOfSystem(*Declared);
  Result.Namespace = Code.keep(outermostNamespace(*Declared));
  Result.Runs = sideOf(*Declared);
  Result.NoReturn = Declared->isNoReturn();
  Result.Instantiated = Declared->isTemplateInstantiation();
  Result.Result = type(Declared->getReturnType());
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Declared);
      Method && Method->isImplicitObjectMemberFunction()) {
    Result.Owner = type(Method->getFunctionObjectParameterType());
    Result.Virtual = Method->isVirtual();
    Result.Pure = Method->isPureVirtual();
    for (const CXXMethodDecl *Overridden : Method->overridden_methods()) {
      const Function *Base = function(Overridden);
      Result.Overrides.push_back(Base);
      llvm::append_range(Result.Overrides, Base->Overrides);
    }
  }
  for (const ParmVarDecl *Parameter : Declared->parameters())
    Result.Parameters.push_back(variable(Parameter));
  if (Result.Library)
    return &Result;

  Result.Key = key(*Declared);
  if (const auto *Bounds = Declared->getAttr<CUDALaunchBoundsAttr>();
      Bounds && !Bounds->getMaxThreads()->isValueDependent())
    if (auto Most = Bounds->getMaxThreads()->getIntegerConstantExpr(Context))
      Result.MaxThreads = Most->getExtValue();
  Result.Where = place(reportSpan(Unit, Declared->getLocation()));
  const FunctionDecl *Written = Declared->getTemplateInstantiationPattern();
  for (const FunctionDecl *Each : (Written ? Written : Declared)->redecls())
    Result.Prototypes.push_back(prototype(*Each));
  if (Defined && Defined->getBody() && !Defined->isInvalidDecl()) {
    if (Context.getLangOpts().CUDAIsDevice)
      Result.HidesHostCode = testsArchitecture(*Defined);
    else
      Result.HidesDeviceCode =
          Result.Runs != Side::Host && testsArchitecture(*Defined);
    Pending.emplace_back(&Result, Defined);
  }
  return &Result;
}

const Node *Lowering::body(const FunctionDecl &Defined) {
  Node *Statements = statement(Defined.getBody());
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Defined);
  if (!Constructor)
    return Statements;

  Children Steps;
  for (const CXXCtorInitializer *Each : Constructor->inits()) {
    if (Each->isIndirectMemberInitializer() ||
        (Each->isBaseInitializer() && Each->isBaseVirtual()))
      continue;
    Node *Value = expression(Each->getInit());
    Node *Self =
        makeImplicit(NodeKind::This, *Value, type(Constructor->getThisType()));
    Node *Target = makeImplicit(NodeKind::Member, *Value, Value->Ty, {Self});
    Target->IsAddress = true;
    if (const FieldDecl *Field = Each->getMember()) {
      Target->Var = variable(Field);
      Target->Ty = Target->Var->Ty;
      Target->Number = Target->Var->Offset;
    } else if (Each->isBaseInitializer()) {
      Target->Number =
          Context.getASTRecordLayout(Constructor->getParent())
              .getBaseClassOffset(Each->getBaseClass()->getAsCXXRecordDecl())
              .getQuantity();
    }
    Steps.push_back(record(Each, makeImplicit(NodeKind::Assign, *Value,
                                              Target->Ty, {Target, Value})));
  }
  Steps.push_back(Statements);
  return makeImplicit(NodeKind::Block, *Statements, Statements->Ty, Steps);
}

} // namespace cudafix
