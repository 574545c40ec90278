#include "Frontend/ParsedUnit.h"
#include "Frontend/EarlyHeaders.h"
#include "Frontend/OldDeclarations.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

namespace cudafix {

bool ParsedUnit::isUserCode(clang::SourceLocation Location) const {
  if (Location.isInvalid())
    return false;
  clang::SourceLocation InFile = sources().getExpansionLoc(Location);
  return !sources().isInSystemHeader(InFile) &&
         sources().getFileEntryRefForID(sources().getFileID(InFile));
}

bool ParsedUnit::isIncluded(clang::SourceLocation Declared) const {
  return !Early || Early->isIncluded(Declared);
}

llvm::StringRef ParsedUnit::pathOf(clang::FileID File) const {
  clang::OptionalFileEntryRef Entry = sources().getFileEntryRefForID(File);
  return Entry ? sources().getFileManager().getCanonicalName(*Entry) : "";
}

bool isRemovedApi(const clang::Decl &Declaration) {
  // A specialisation gets its attributes only when it is instantiated.
  if (const auto *Special =
          llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&Declaration))
    return isRemovedApi(*Special->getSpecializedTemplate());
  if (const auto *Template = llvm::dyn_cast<clang::TemplateDecl>(&Declaration))
    return Template->getTemplatedDecl() &&
           isRemovedApi(*Template->getTemplatedDecl());
  return hasAnnotation(Declaration, RemovedAnnotation);
}

bool hasAnnotation(const clang::Decl &Declaration, llvm::StringRef Text) {
  return llvm::any_of(Declaration.specific_attrs<clang::AnnotateAttr>(),
                      [&](const clang::AnnotateAttr *Annotation) {
                        return Annotation->getAnnotation() == Text;
                      });
}

} // namespace cudafix
