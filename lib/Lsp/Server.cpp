#include "Lsp/Server.h"
#include "Core/JsonFile.h"
#include "Core/Paths.h"
#include "Lsp/Documents.h"
#include "Report/RulePages.h"
#include "llvm/Support/LSP/Transport.h"
#include <unistd.h>

using llvm::StringRef;
using llvm::lsp::Callback;
using llvm::lsp::ErrorCode;
using llvm::lsp::LSPError;
namespace json = llvm::json;
namespace protocol = llvm::lsp;

namespace cudafix::lsp {
namespace {

constexpr StringRef FixAll = "source.fixAll.cudafix";

/// Parameters that LLVM has no type for.
struct Raw {
  json::Value Value = nullptr;

  /// Null if a step is missing.
  json::Value at(llvm::ArrayRef<StringRef> Steps) const {
    const json::Value *Part = &Value;
    for (StringRef Step : Steps)
      Part = Part && Part->getAsObject() ? Part->getAsObject()->get(Step)
                                         : nullptr;
    return Part ? *Part : nullptr;
  }
};

bool fromJSON(const json::Value &Value, Raw &Into, json::Path) {
  Into.Value = Value;
  return true;
}

/// What a code action carries until it is resolved.
struct FixRequest {
  std::string File;
  std::int64_t Generation = 0;
  std::optional<FindingKey> Only;
};

bool fromJSON(const json::Value &Value, FixRequest &Into, json::Path Where) {
  json::ObjectMapper Fields(Value, Where);
  return Fields && Fields.map("file", Into.File) &&
         Fields.map("generation", Into.Generation) &&
         Fields.map("only", Into.Only);
}

protocol::Range rangeOf(const Problem &Shown) {
  return cantFail(protocol::MessageHandler::parse<protocol::Range>(
      Raw{Shown.Diagnostic}.at({"range"}), "", ""));
}

/// Lets the server work while it waits, and answers the malformed messages at
/// which LLVM's transport would stop.
class Input : public protocol::JSONTransportInput {
public:
  std::function<void()> Wait;
  std::function<void(llvm::Error)> Refuse;

  bool hasError() const override { return Stream.hasError(); }
  bool isEndOfInput() const override { return Stream.isEndOfInput(); }
  llvm::LogicalResult readDelimitedMessage(std::string &Json) override {
    return readStandardMessage(Json);
  }

  llvm::LogicalResult readStandardMessage(std::string &Json) override {
    Wait();
    if (Stream.readStandardMessage(Json).failed())
      return llvm::failure();
    Raw Message;
    if (llvm::Error Cause = parseJson(Json).moveInto(Message.Value))
      Refuse(llvm::make_error<LSPError>(toString(std::move(Cause)),
                                        ErrorCode::ParseError));
    else if (Message.at({"jsonrpc"}) != "2.0" ||
             (!Message.at({"method"}).getAsString() &&
              Message.at({"id"}) == nullptr))
      Refuse(llvm::make_error<LSPError>("not a JSON-RPC 2.0 message",
                                        ErrorCode::InvalidRequest));
    else
      return llvm::success();
    return llvm::failure();
  }

private:
  protocol::JSONTransportInputOverFile Stream{stdin};
};

class Server {
public:
  Server(const ServerOptions &Options, protocol::JSONTransport &Transport)
      : Handler(Transport),
        Open(Options, [&](const OpenText &Buffer,
                          llvm::ArrayRef<Problem> Problems) {
          json::Array Shown;
          for (const Problem &Each : Problems)
            Shown.push_back(Each.Diagnostic);
          Transport.notify("textDocument/publishDiagnostics",
                           json::Object{{"uri", Buffer.Uri},
                                        {"version", Buffer.Version},
                                        {"diagnostics", std::move(Shown)}});
        }) {
    Handler.method("initialize", this, &Server::initialise);
    Handler.method("shutdown", this, &Server::shutDown);
    Handler.notification("textDocument/didOpen", this, &Server::didOpen);
    Handler.notification("textDocument/didChange", this, &Server::didChange);
    Handler.notification("textDocument/didClose", this, &Server::didClose);
    Handler.method("textDocument/hover", this, &Server::hover);
    Handler.method("textDocument/codeAction", this, &Server::codeActions);
    Handler.method("codeAction/resolve", this, &Server::resolve);
  }

  protocol::MessageHandler Handler;
  Documents Open;
  bool IsShutDown = false;

private:
  void initialise(const Raw &Params, Callback<json::Value> Reply) {
    json::Value Lazy = Params.at({"capabilities", "textDocument", "codeAction",
                                  "resolveSupport", "properties"});
    ResolvesEdits = Lazy.getAsArray() &&
                    llvm::is_contained(*Lazy.getAsArray(), json::Value("edit"));
    Reply(json::Object{
        {"serverInfo", json::Object{{"name", "cudafix"}}},
        {"capabilities",
         json::Object{
             {"positionEncoding", "utf-16"},
             {"textDocumentSync",
              json::Object{
                  {"openClose", true},
                  {"change", int(protocol::TextDocumentSyncKind::Full)}}},
             {"hoverProvider", true},
             {"codeActionProvider",
              json::Object{{"codeActionKinds", json::Array{"quickfix", FixAll}},
                           {"resolveProvider", true}}}}}});
  }

  void shutDown(const Raw &, Callback<json::Value> Reply) {
    IsShutDown = true;
    Reply(nullptr);
  }

  void didOpen(const protocol::DidOpenTextDocumentParams &Params) {
    const protocol::TextDocumentItem &Item = Params.textDocument;
    Open.update(realPath(Item.uri.file()),
                {Item.uri.uri().str(), Item.version, Item.text});
  }

  void didChange(const protocol::DidChangeTextDocumentParams &Params) {
    const auto &[Uri, Version] = Params.textDocument;
    // The server asked for whole texts.
    if (!Params.contentChanges.empty() && !Params.contentChanges.back().range)
      Open.update(realPath(Uri.file()), {Uri.uri().str(), Version,
                                         Params.contentChanges.back().text});
  }

  void didClose(const protocol::DidCloseTextDocumentParams &Params) {
    Open.close(realPath(Params.textDocument.uri.file()));
  }

  void hover(const protocol::TextDocumentPositionParams &Params,
             Callback<json::Value> Reply) {
    std::set<std::string> Rules;
    for (const Problem &Each :
         Open.problemsIn(realPath(Params.textDocument.uri.file())))
      if (rangeOf(Each).contains(Params.position))
        Rules.insert(Each.Key.Rule);
    std::string Pages;
    llvm::raw_string_ostream OS(Pages);
    for (const RuleInfo *Rule : allRules())
      if (Rules.contains(Rule->Name.str()))
        printRulePage(*Rule, OS << (Pages.empty() ? "" : "\n"));
    if (Pages.empty())
      return Reply(nullptr);
    Reply(json::Object{
        {"contents",
         protocol::MarkupContent{protocol::MarkupKind::Markdown, Pages}}});
  }

  void codeActions(const protocol::CodeActionParams &Params,
                   Callback<json::Value> Reply) {
    std::string File = realPath(Params.textDocument.uri.file());
    auto IsAsked = [&](StringRef Kind) {
      return Params.context.only.empty() ||
             llvm::any_of(Params.context.only, [&](StringRef Each) {
               return Kind.starts_with(Each);
             });
    };
    json::Array Actions;
    llvm::ArrayRef<Problem> Problems = Open.problemsIn(File);
    for (const Problem &Each : Problems) {
      protocol::Range Where = rangeOf(Each);
      if (Each.Key.Rule.empty() || !IsAsked("quickfix") ||
          Where.end.line < Params.range.start.line ||
          Params.range.end.line < Where.start.line)
        continue;
      auto QuickFix = [&](const std::string &Title) {
        return json::Object{{"title", Title},
                            {"kind", "quickfix"},
                            {"diagnostics", json::Array{Each.Diagnostic}}};
      };
      if (!Each.FixTitle.empty()) {
        json::Object Action = QuickFix(
            (Each.IsFixSafe ? "Fix: " : "Unsafe fix: ") + Each.FixTitle);
        Action["isPreferred"] = Each.IsFixSafe;
        offer(std::move(Action), File, Each.Key, Actions);
      }
      json::Object Action =
          QuickFix("Ignore " + Each.Key.Rule + " on this line");
      Action["edit"] = Each.Suppression;
      Actions.push_back(std::move(Action));
    }
    if (IsAsked(FixAll) && std::ranges::any_of(Problems, &Problem::IsFixSafe))
      offer(json::Object{{"title", "Apply all of cudafix's safe fixes"},
                         {"kind", FixAll}},
            File, std::nullopt, Actions);
    Reply(std::move(Actions));
  }

  /// A fix is proved by a parse, so it is worked out only once it is chosen,
  /// if the client can wait until then.
  void offer(json::Object Action, const std::string &File,
             const std::optional<FindingKey> &Only, json::Array &Actions) {
    if (ResolvesEdits)
      Action["data"] = json::Object{{"file", File},
                                    {"generation", Open.generation()},
                                    {"only", json::toJSON(Only)}};
    else if (errorToBool(Open.repair(File, Only).moveInto(Action["edit"])))
      return;
    Actions.push_back(std::move(Action));
  }

  void resolve(const Raw &Params, Callback<json::Value> Reply) {
    if (Params.at({"edit"}) != nullptr)
      return Reply(Params.Value);
    auto Request = protocol::MessageHandler::parse<FixRequest>(
        Params.at({"data"}), "code action", "data");
    if (!Request)
      return Reply(Request.takeError());
    if (Request->Generation != Open.generation())
      return Reply(llvm::make_error<LSPError>("the text has changed",
                                              ErrorCode::ContentModified));
    json::Object Action = *Params.Value.getAsObject();
    if (llvm::Error Cause =
            Open.repair(Request->File, Request->Only).moveInto(Action["edit"]))
      return Reply(llvm::make_error<LSPError>(toString(std::move(Cause)),
                                              ErrorCode::RequestFailed));
    Reply(std::move(Action));
  }

  bool ResolvesEdits = false;
};

} // namespace

bool serve(const ServerOptions &Options) {
  // A message in stdio's buffer would be hidden from poll.
  std::ignore = setvbuf(stdin, nullptr, _IONBF, 0);
  auto Source = std::make_unique<Input>();
  Input &Hooks = *Source;
  protocol::JSONTransport Transport(std::move(Source), llvm::outs());
  Server Answers(Options, Transport);
  Hooks.Wait = [&] { Answers.Open.workUntilReadable(STDIN_FILENO); };
  Hooks.Refuse = [&](llvm::Error Cause) {
    Transport.reply(nullptr, std::move(Cause));
  };
  return !errorToBool(Transport.run(Answers.Handler)) && Answers.IsShutDown;
}

} // namespace cudafix::lsp
