import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const settings = workspace.getConfiguration("hlspv");
  client = new LanguageClient(
    "hlspv",
    { command: settings.get("path", "hlspv"), args: ["lsp"] },
    {
      documentSelector: [{ language: "hlsl" }],
      initializationOptions: { flags: settings.get<string[]>("flags", []) },
      synchronize: { fileEvents: workspace.createFileSystemWatcher("**/{*.hlsl,*.hlsli,hlspv.toml}") },
    },
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
