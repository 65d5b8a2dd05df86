package grainline.app.setup;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import grainline.app.cli.Run;
import grainline.app.install.Installation;
import grainline.io.json.Json;
import grainline.io.snapshot.Git;
import grainline.tools.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
    assertThat(folder.resolve(client.settings)).content().contains("\"mcp\"]", client.section);
    for (String file : List.of(client.settings, client.hooks)) {
      assertThat(folder.resolve(file))
          .content()
          .doesNotContain(folder.toString(), Installation.checkout().toString());
    }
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
    assertThat(folder.resolve(server.get("command").asText()))
        .isExecutable()
        .content()
        .contains("exec " + Installation.checkout() + "/grainline");
    assertThat(folder.resolve(".grainline/.gitignore")).hasContent("*");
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
        .endsWith("\"]\ntool_timeout_sec = 90\n[mcp_servers.db]\ncommand = \"db\"\n");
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
            "\"$CLAUDE_PROJECT_DIR\"/.grainline/launcher -C \"$CLAUDE_PROJECT_DIR\" hook claude --fail-on error",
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
  void namesTheProgramOnThePathUnlessATeammateNeededTheScript(@TempDir Path bin)
      throws IOException {
    assertThat(Files.createFile(bin.resolve("grainline")).toFile().setExecutable(true)).isTrue();
    Map<String, String> path = Map.of("PATH", bin.toString());
    Path file = folder.resolve(".cursor/mcp.json");
    Run.of(Tools.all(), folder, path, "", "setup", "cursor");
    assertThat(file).content().contains("\"command\": \"grainline\"", "\"${workspaceFolder}\"");
    assertThat(folder.resolve(Launcher.SCRIPT_FILE)).doesNotExist();

    assertThat(Run.in(folder, "setup", "cursor").out()).contains("runs setup once");
    Files.delete(folder.resolve(Launcher.SCRIPT_FILE));
    assertThat(Run.of(Tools.all(), folder, path, "", "setup", "cursor").out())
        .doesNotContain("updated");
    assertThat(folder.resolve(Launcher.SCRIPT_FILE)).isExecutable();
  }

  @Test
  void aCommitHookThatIsSharedHoldsNoPathOfThisMachine() {
    Git.read(folder, "init");
    Git.read(folder, "config", "core.hooksPath", "hooks");
    Run.in(folder, "setup", "git");
    assertThat(folder.resolve("hooks/pre-commit"))
        .content()
        .contains(".grainline/launcher -C ./ hook git")
        .doesNotContain(Installation.checkout().toString());
  }

  @Test
  void codexIsToldTheNamesOfTheVariablesThatTheProjectReads(@TempDir Path home) throws IOException {
    write("dbt_project.yml", "name: p\nprofile: p\n");
    write("models/m.sql.j2", "select {{ env_var('DAYS', 1) }} as days");
    Files.writeString(
        home.resolve("profiles.yml"),
        "p: {target: t, outputs: {t: {type: redshift, password: \"{{ env_var('DB_PASSWORD') }}\"}}}");
    Path file =
        write(
            ".codex/config.toml",
            "[mcp_servers.grainline]\nenv_vars = [\n  \"MINE\",\n  {name = \"JAVA_HOME\", source = \"remote\"},\n]\n");
    Map<String, String> environment =
        Map.of("DBT_PROFILES_DIR", home.toString(), "DB_PASSWORD", "hunter2");
    assertThat(Run.of(Tools.all(), folder, environment, "", "setup", "codex").status()).isZero();
    JsonNode names = new TomlMapper().readTree(file.toFile()).at("/mcp_servers/grainline/env_vars");
    assertThat(names.get(1).get("source").asText()).isEqualTo("remote");
    assertThat(names.valueStream().map(JsonNode::asText))
        .contains("MINE", "DAYS", "DB_PASSWORD", "DBT_PROFILES_DIR", "AWS_PROFILE", "HTTPS_PROXY")
        .doesNotContain("JAVA_HOME");
    assertThat(file).content().doesNotContain("hunter2");
  }

  @Test
  void keepsAnEditedSkill() throws IOException {
    Path skill = write(".claude/skills/grainline/SKILL.md", "mine");
    assertThat(Run.in(folder, "setup", "claude").out()).contains("kept");
    assertThat(skill).hasContent("mine");
  }
}
