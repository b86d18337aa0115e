// Starts `oddsmith lsp`, which does all the work.

import { window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const command = workspace.getConfiguration("oddsmith").get<string>("command") || "oddsmith";
  const documentSelector = ["oddsmith", "markdown"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  client = new LanguageClient("oddsmith", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`Cannot run "${command}". Install oddsmith, or give its path in oddsmith.command.`);
  }
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
