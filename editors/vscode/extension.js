const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = vscode.workspace.getConfiguration("lorec").get("path");
  const documentSelector = [{ scheme: "file", language: "lorec" }];
  client = new LanguageClient("lorec", "lorec", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
