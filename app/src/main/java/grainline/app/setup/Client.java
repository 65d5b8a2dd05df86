package grainline.app.setup;

/** What can be set up: a coding agent, with the places in a project where it looks, or git. */
public enum Client {
  CLAUDE(
      ".mcp.json",
      "mcpServers",
      ".claude/skills",
      ".claude/settings.json",
      "Start Claude Code in this folder and approve the server when it asks."),
  CURSOR(
      ".cursor/mcp.json",
      "mcpServers",
      ".cursor/skills",
      ".cursor/hooks.json",
      "Open this folder in Cursor and enable the server in its MCP settings."),
  VSCODE(
      ".vscode/mcp.json",
      "servers",
      ".github/skills",
      ".github/hooks/grainline.json",
      "Open this folder in VS Code and start the server from \"MCP: List Servers\"."),
  CODEX(
      ".codex/config.toml",
      "mcp_servers",
      ".agents/skills",
      ".codex/hooks.json",
      "Start Codex in this folder and trust the project when it asks."),
  GIT("", "", "", "", "Each commit is now checked first. git commit --no-verify skips that.");

  final String settings;
  final String section;
  final String skills;
  final String hooks;
  final String next;

  Client(String settings, String section, String skills, String hooks, String next) {
    this.settings = settings;
    this.section = section;
    this.skills = skills;
    this.hooks = hooks;
    this.next = next;
  }

  /** How the server's entry names the workspace. The others start a server where they are run. */
  String serversWorkspace() {
    return this == CURSOR || this == VSCODE ? "${workspaceFolder}" : ".";
  }

  /** How a hook's shell names the workspace. Claude Code's follows the agent's {@code cd}. */
  String hooksWorkspace() {
    return this == CLAUDE ? "\"$CLAUDE_PROJECT_DIR\"" : ".";
  }
}
