#include "Frontend/ErrorLog.h"
#include "Core/Limits.h"
#include "Cuda/RemovedNames.h"
#include "Frontend/Prelude.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudafix {
namespace {

/// More say nothing new, and a file that is no source has thousands.
constexpr size_t MaxErrors = 20;

/// After these, Clang keeps all of the code and drops at most an attribute.
bool isHarmless(const Diagnostic &Info, StringRef Message) {
  switch (Info.getID()) {
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::err_pragma_loop_compatibility:
  case diag::err_requires_positive_value:
  case diag::err_cuda_nonstatic_constdev:
    return true;
  case diag::err_static_assert_requirement_failed:
    return Message.contains(UnknownTrait);
  default:
    return false;
  }
}

/// Clang's messages quote the name that they are about first.
StringRef quotedName(StringRef Message) {
  return Message.split('\'').second.split('\'').first;
}

bool testsDevicePass(const SourceManager &Sources) {
  for (unsigned Index = 0; Index < Sources.local_sloc_entry_size(); ++Index) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    if (!Entry.isFile() || !Entry.getFile().getContentCache().OrigEntry ||
        SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      continue;
    std::optional<StringRef> Text =
        Entry.getFile().getContentCache().getBufferDataIfLoaded();
    if (Text && Text->contains("__CUDA_ARCH__"))
      return true;
  }
  return false;
}

/// Says which of the limits was passed.
std::string reword(const Diagnostic &Info, StringRef Message) {
  if (Info.getID() == diag::err_bracket_depth_exceeded)
    return "brackets nest deeper than the limit of " +
           std::to_string(MaxBracketDepth);
  if (Message.ends_with(
          std::make_error_code(std::errc::file_too_large).message()))
    return (Message + " (the limit is " + Twine(MaxFileMebibytes) + " MiB)")
        .str();
  return Message.str();
}

} // namespace

void ErrorLog::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                const Diagnostic &Info) {
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  if (Compiler && Compiler->hasSema())
    seekConcession(Info, Message);
  if (Level >= DiagnosticsEngine::Error && !isHarmless(Info, Message))
    add(Info.getLocation(), reword(Info, Message));
}

void ErrorLog::add(SourceLocation Location, std::string Message) {
  if (Errors.size() == MaxErrors)
    return;
  TokenPlace Where;
  if (Location.isValid() && Compiler)
    Where = TokenPlace::of(Location, Compiler->getSourceManager());
  if (StringRef(Where.File).starts_with(VirtualFolder))
    Where = {};
  Errors.push_back(
      {{Where.File, Where.Offset, Where.Offset}, std::move(Message)});
}

void ErrorLog::seekConcession(const Diagnostic &Info, StringRef Message) {
  auto Here = [&] {
    return TokenPlace::of(Info.getLocation(), Compiler->getSourceManager());
  };
  if (StringRef Space = Message.split(" in namespace ").second; !Space.empty())
    Wanted.Removed.addName(
        (quotedName(Space).split("::").first + "::" + quotedName(Message))
            .str());
  switch (Info.getID()) {
  case diag::err_undeclared_var_use:
  case diag::err_unknown_typename:
  case diag::err_no_template:
  case diag::err_unknown_template_name:
  case diag::ext_implicit_function_decl_c99:
  case diag::warn_implicit_function_decl:
    // A using-directive may have brought the name from a library.
    for (StringRef Library : {"thrust", "cub"})
      if (Compiler->getPreprocessor()
              .getIdentifierInfo(Library)
              ->getFETokenInfo() ||
          Compiler->getPreprocessor().getIdentifierInfo(Library)->isFromAST())
        Wanted.Removed.addName((Library + "::" + quotedName(Message)).str());
    Wanted.Removed.addName(quotedName(Message));
    return Wanted.Removed.addUndeclared(quotedName(Message));
  case diag::err_pp_hash_error:
    for (const RemovedHeader &Each : removedHeaders())
      if (!Each.Guard.empty() && Message.contains(Each.Name))
        Wanted.Removed.addName(Each.Name);
    return;
  case diag::err_pp_file_not_found:
    return Wanted.Removed.addName(quotedName(Message));
  case diag::err_ovl_no_viable_function_in_call:
    return Wanted.Removed.addOldSignature(quotedName(Message));
  case diag::err_no_member:
    if (Message.ends_with("cudaDeviceProp'") ||
        Message.ends_with("cudaPointerAttributes'"))
      Wanted.Removed.addMember(quotedName(Message));
    else if (Message.ends_with("the global namespace"))
      Wanted.Removed.addUndeclared(quotedName(Message));
    return;
  case diag::err_shared_var_init:
  case diag::err_cuda_extern_shared:
  case diag::err_cuda_host_shared:
    Wanted.UncheckedShared = true;
    return;
  case diag::err_variable_object_no_init:
    Wanted.InitialisedArrays.insert(Here());
    return;
  case diag::err_omp_variably_modified_type_not_supported:
    Wanted.SerialOpenMP = true;
    return;
  case diag::err_cuda_ovl_target:
    if (!Message.contains("__global__"))
      Clashing = Here();
    return;
  case diag::note_previous_declaration:
    if (std::optional<TokenPlace> Later =
            std::exchange(Clashing, std::nullopt)) {
      Wanted.OnDevice.insert({*Later, Here()});
      Wanted.OnHost.insert({*Later, Here()});
    }
    return;
  case diag::note_ovl_candidate_bad_target:
  case diag::err_ref_bad_target:
    return concedeWrongSideCall(Info);
  default:
    return;
  }
}

/// nvcc checks such calls in its device pass, which reads other #if branches
/// than this parse, and only in templates that are instantiated.
void ErrorLog::concedeWrongSideCall(const Diagnostic &Info) {
  const FunctionDecl *Caller = Compiler->getSema().getCurFunctionDecl();
  const SourceManager &Sources = Compiler->getSourceManager();
  // While it reads a device variable, Clang takes even a library's type traits
  // for device code. Those of GCC 13 call host functions in decltype.
  Wanted.HostCalls |= Compiler->getSema().isUnevaluatedContext() &&
                      Sources.isInSystemHeader(Info.getLocation());
  if (!Caller ||
      !(Caller->hasAttr<CUDADeviceAttr>() || Caller->hasAttr<CUDAGlobalAttr>()))
    return;
  bool PassesDiffer = testsDevicePass(Sources);
  Wanted.HostCalls |= PassesDiffer || Caller->isDependentContext();
  // The callee may be device code there, which the rules must know.
  if (PassesDiffer && Info.getID() == diag::note_ovl_candidate_bad_target &&
      !Sources.isInSystemHeader(Info.getLocation())) {
    Wanted.OnDevice.insert(TokenPlace::of(Info.getLocation(), Sources));
    Wanted.OnHost.insert(TokenPlace::of(Info.getLocation(), Sources));
  }
}

} // namespace cudafix
