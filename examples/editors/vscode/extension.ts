import { commands, type ExtensionContext, StatusBarAlignment, ViewColumn, window, workspace } from "vscode";
import { type ClientCapabilities, LanguageClient, type StaticFeature } from "vscode-languageclient/node";

/** The parameters of `hlspv/context`. */
interface ActiveContext {
  uri: string;
  label: string;
}

/** An element of the result of `hlspv.contexts`. */
interface Offer {
  label: string;
  isActive: boolean;
  key: unknown;
}

/** Asks the server for `hlspv/context`. */
const contextFeature: StaticFeature = {
  fillClientCapabilities(capabilities: ClientCapabilities): void {
    capabilities.experimental = { ...capabilities.experimental, hlspvContext: true };
  },
  initialize(): void {},
  getState: () => ({ kind: "static" }),
  clear(): void {},
};

let client: LanguageClient | undefined;

export async function activate({ subscriptions }: ExtensionContext): Promise<void> {
  const own = newClient();
  client = own;
  const labels = new Map<string, string>();
  const status = window.createStatusBarItem("hlspv.context", StatusBarAlignment.Right, 100);
  status.name = "HLSL permutation";
  status.tooltip = "The shader and the permutation that this file is read as";
  status.command = "hlspv.pickContext";
  const showStatus = (): void => {
    const label = labels.get(window.activeTextEditor?.document.uri.toString() ?? "");
    // `$(` would start an icon.
    status.text = label?.replaceAll("$(", "\\$(") ?? "";
    label ? status.show() : status.hide();
  };
  subscriptions.push(
    status,
    window.onDidChangeActiveTextEditor(showStatus),
    workspace.onDidCloseTextDocument((document) => labels.delete(document.uri.toString())),
    own.onNotification("hlspv/context", ({ uri, label }: ActiveContext) => {
      labels.set(uri, label);
      showStatus();
    }),
  );
  await own.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}

function newClient(): LanguageClient {
  const settings = workspace.getConfiguration("hlspv");
  const own: LanguageClient = new LanguageClient(
    "hlspv",
    { command: settings.get("path", "hlspv"), args: ["lsp"] },
    {
      documentSelector: [{ language: "hlsl" }],
      initializationOptions: { flags: settings.get("flags"), compileCommands: settings.get("compileCommands") },
      synchronize: { configurationSection: "hlspv" },
      middleware: {
        // The status bar has the place of the lens.
        provideCodeLenses: () => [],
        executeCommand: (command, given, next) => {
          const editor = window.activeTextEditor;
          const at = editor && [editor.document.uri.toString(), own.code2ProtocolConverter.asPosition(editor.selection.active)];
          const args = typeof given[0] === "string" ? given : (at ?? []);
          return command === "hlspv.pickContext" ? pick(args[0]) : next(command, args);
        },
        window: {
          // What a command shows goes beside the source.
          showDocument: async ({ uri }) => {
            await window.showTextDocument(own.protocol2CodeConverter.asUri(uri), { viewColumn: ViewColumn.Beside });
            return { success: true };
          },
        },
      },
    },
  );
  own.registerFeature(contextFeature);
  return own;
}

async function pick(uri: unknown): Promise<void> {
  const offers = await commands.executeCommand<Offer[] | null>("hlspv.contexts", uri);
  const items = (offers ?? []).map(({ label, isActive, key }) => ({ label, key, description: isActive ? "active" : "" }));
  const picked = await window.showQuickPick(items, { placeHolder: "Read this file as" });
  if (picked) {
    await commands.executeCommand("hlspv.setContext", uri, picked.key);
  }
}
