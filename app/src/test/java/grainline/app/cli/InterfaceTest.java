package grainline.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import grainline.agent.Agents;
import grainline.app.hook.HookTool;
import grainline.app.install.Installation;
import grainline.app.setup.SetupTool;
import grainline.tools.frame.Schemas;
import grainline.tools.frame.Tool;
import grainline.tools.sql.SqlLines;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Holds the commands, options, fields and methods that the manual shows to {@code interface.txt}.
 * {@code -Dgrainline.rewrite=true} adds the new ones, and takes none out.
 */
class InterfaceTest {
  private static final Path FILE =
      Installation.checkout().resolve("app/src/test/resources/interface.txt");

  private final SortedSet<String> offered = new TreeSet<>();

  @Test
  void whatTheManualShowsKeepsWorking() throws IOException {
    commands();
    tools();
    api();
    Manual manual = new Manual(Installation.checkout());
    List<String> shown = offered.stream().filter(manual::shows).toList();
    SortedSet<String> listed = new TreeSet<>(Files.readAllLines(FILE));
    if (Boolean.getBoolean("grainline.rewrite")) {
      listed.addAll(shown);
      Files.write(FILE, listed);
    }
    assertThat(listed.stream().filter(line -> !offered.contains(line)))
        .as("listed, and no longer offered")
        .isEmpty();
    assertThat(shown.stream().filter(line -> !listed.contains(line)))
        .as("new in the manual; record it with -Dgrainline.rewrite=true")
        .isEmpty();
  }

  private void commands() {
    Terminal none =
        new Terminal(
            InputStream.nullInputStream(), System.out, System.err, FILE, name -> null, Set.of());
    var root = new Cli(none).everything();
    Stream.concat(Stream.of(root), root.getSubcommands().values().stream())
        .forEach(
            command -> {
              String name = "cli " + command.getCommandName();
              List<ArgSpec> inputs = command.getCommandSpec().args();
              offered.add(
                  name
                      + " needs "
                      + inputs.stream().filter(ArgSpec::required).map(this::label).toList());
              for (ArgSpec input : inputs) {
                offered.add(name + " " + label(input) + " takes " + input.arity());
                if (input.completionCandidates() != null) {
                  input
                      .completionCandidates()
                      .forEach(choice -> offered.add(name + " " + label(input) + " = " + choice));
                }
              }
            });
  }

  private String label(ArgSpec input) {
    return input instanceof OptionSpec option ? option.longestName() : input.paramLabel();
  }

  private void tools() {
    for (Tool<?, ?> tool :
        Stream.concat(Agents.withTools().stream(), Stream.of(new SetupTool(), new HookTool()))
            .toList()) {
      schema("json " + tool.offer().command() + " ", Schemas.ofResult(tool.resultType()));
      if (tool.offer().mcpName() != null) {
        String name = "mcp " + tool.offer().mcpName();
        Map<String, Object> request = Schemas.ofRequest(tool.requestType());
        offered.add(name + " is " + tool.offer().command());
        offered.add(name + " needs " + request.getOrDefault("required", List.of()));
        schema(name + " ", request);
      }
    }
    schema("json sql --jsonl ", Schemas.ofResult(SqlLines.Answer.class));
  }

  /** A result's field that may be absent is marked with a question mark. */
  private void schema(String path, Map<?, ?> schema) {
    boolean result = path.startsWith("json");
    if (schema.get("properties") instanceof Map<?, ?> fields) {
      if (result && !path.endsWith(" ")) {
        offered.add(path + " object");
      }
      List<?> required = schema.get("required") instanceof List<?> names ? names : List.of();
      fields.forEach(
          (name, field) ->
              schema(
                  path + "." + name + (result && !required.contains(name) ? "?" : ""),
                  (Map<?, ?>) field));
    } else if (schema.get("items") instanceof Map<?, ?> item) {
      schema(path + "[]", item);
    } else if (schema.get("additionalProperties") instanceof Map<?, ?> value) {
      schema(path + "{}", value);
    } else if (schema.get("anyOf") instanceof List<?> forms) {
      schema(path + "?", (Map<?, ?>) forms.getFirst());
    } else if (!result && schema.get("enum") instanceof List<?> choices) {
      choices.forEach(choice -> offered.add(path + " = " + choice));
    } else {
      offered.add(path + " " + (schema.get("type") == null ? "any" : schema.get("type")));
    }
  }

  private void api() {
    new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("grainline.api")
            .stream()
            .map(JavaClass::reflect)
            .filter(type -> Modifier.isPublic(type.getModifiers()))
            .<Executable>flatMap(
                type ->
                    Stream.concat(
                        Arrays.stream(type.getDeclaredConstructors()),
                        Arrays.stream(type.getDeclaredMethods())))
            .filter(member -> Modifier.isPublic(member.getModifiers()))
            .forEach(
                member ->
                    offered.add(
                        "java "
                            + member
                                .toGenericString()
                                .replaceAll("public |final |java\\.\\w+\\.", "")));
  }
}
