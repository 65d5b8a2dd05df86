package grainline.app.setup;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import grainline.app.cli.Run;
import grainline.app.install.Installation;
import grainline.io.json.Json;
import grainline.io.snapshot.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SetupTest {
  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  @ParameterizedTest
  @EnumSource(names = "GIT", mode = EnumSource.Mode.EXCLUDE)
  void registersTheServerAndTheSkillOnce(Client client) {
    assertThat(Run.in(folder, "setup", Json.label(client), "--hook").status()).isZero();
    assertThat(folder.resolve(client.hooks)).content().contains(" hook " + Json.label(client));
    assertThat(folder.resolve(client.settings))
        .content()
        .contains("\"-C\",\"" + folder + "\",\"mcp\"", client.section);
    assertThat(folder.resolve(client.skills).resolve("grainline/SKILL.md"))
        .content()
        .startsWith("---\nname: grainline");
    assertThat(Run.in(folder, "setup", Json.label(client), "--hook").out())
        .contains("unchanged")
        .doesNotContain("updated", "created");
  }

  @Test
  void keepsCommentsOtherServersAndLineEnds() throws IOException {
    String before =
        "\uFEFF{\r\n\t// ours\r\n\t\"servers\": {\r\n\t\t\"db\": {\"command\": \"é\"}, // keep\r\n\t},\r\n\t\"inputs\": []\r\n}\r\n";
    Path file = write(".vscode/mcp.json", before);
    Run.in(folder, "setup", "vscode");
    assertThat(Files.readString(file))
        .contains("\"type\": \"stdio\"")
        .satisfies(
            after ->
                assertThat(after.replaceAll("(?s)\r\n\t\t\"grainline\": \\{.*?},", ""))
                    .isEqualTo(before));
  }

  @Test
  void movesAnOldEntryAndKeepsItsEnvironment() throws IOException {
    Path file =
        write(
            ".mcp.json",
            "{\"mcpServers\":{\"grainline\":{\"command\":\"/old\",\"env\":{\"A\":\"1\"}}}}");
    Run.in(folder, "setup", "claude");
    var server = new ObjectMapper().readTree(file.toFile()).at("/mcpServers/grainline");
    assertThat(server.at("/env/A").asText()).isEqualTo("1");
    assertThat(Path.of(server.get("command").asText())).isExecutable();
  }

  @Test
  void editsTomlInPlace() throws IOException {
    Path file =
        write(
            ".codex/config.toml",
            """
        model = "m" # mine
        [mcp_servers.grainline]
        command = "/old"
        args = [
          "mcp",
        ]
        tool_timeout_sec = 90
        [mcp_servers.db]
        command = "db"
        """);
    assertThat(Run.in(folder, "setup", "codex").status()).isZero();
    assertThat(file)
        .content()
        .startsWith("model = \"m\" # mine\n")
        .doesNotContain("/old")
        .endsWith("\"mcp\"]\ntool_timeout_sec = 90\n[mcp_servers.db]\ncommand = \"db\"\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      claude | .mcp.json          | {"mcpServers": {
      claude | .mcp.json          | []
      claude | .mcp.json          | {"mcpServers": 3}
      codex  | .codex/config.toml | model =
      codex  | .codex/config.toml | mcp_servers = { db = { command = "db" } }
      """)
  void leavesAloneWhatItCannotExtend(String client, String name, String text) throws IOException {
    Path file = write(name, text);
    Run run = Run.in(folder, "setup", client);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(name + " was left as it is");
    assertThat(file).hasContent(text);
  }

  @Test
  void keepsOtherHooksAndTheOptionsOfOurOwn() throws IOException {
    Path file =
        write(
            ".claude/settings.json",
            "{\"hooks\": {\"PostToolUse\": [{\"hooks\": [{\"command\": \"fmt\"}]}]}}");
    Run.in(folder, "setup", "claude", "--hook");
    Files.writeString(
        file, Files.readString(file).replace("hook claude", "/old hook claude --fail-on error"));
    Run.in(folder, "setup", "claude", "--hook");
    assertThat(new ObjectMapper().readTree(file.toFile()).findValuesAsText("command"))
        .containsExactly(
            Installation.checkout() + "/grainline -C " + folder + " hook claude --fail-on error",
            "fmt");
  }

  @Test
  void addsToACommitHookOnlyIfItIsAShellScript() throws IOException {
    assertThat(Run.in(folder, "setup", "git").err()).contains("not in a git repository");
    Git.read(folder, "init");
    Path hook = write(".git/hooks/pre-commit", "#!/usr/bin/env python3\n");
    assertThat(Run.in(folder, "setup", "git").err()).contains("not a shell script");
    Files.writeString(hook, "#!/usr/bin/env bash\nexec lint\n");
    Files.createDirectory(folder.resolve("it's here"));
    Run.in(folder, "-C", "it's here", "setup", "git");
    assertThat(Run.in(folder, "-C", "it's here", "setup", "git").out()).contains("unchanged");
    assertThat(hook)
        .isExecutable()
        .content()
        .endsWith(" -C './it'\\''s here/' hook git || exit\nexec lint\n");
  }

  @Test
  void keepsAnEditedSkill() throws IOException {
    Path skill = write(".claude/skills/grainline/SKILL.md", "mine");
    assertThat(Run.in(folder, "setup", "claude").out()).contains("kept");
    assertThat(skill).hasContent("mine");
  }
}
