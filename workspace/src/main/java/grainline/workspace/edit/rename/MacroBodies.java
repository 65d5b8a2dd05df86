package grainline.workspace.edit.rename;

import grainline.core.Span;
import grainline.sources.dbt.ModelText;
import grainline.sources.dbt.project.Reference;
import grainline.workspace.edit.DbtFiles;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.Manual;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Lists the macros that name a column and that no model is rendered with, so that nothing else
 * would find them: generic tests and operations.
 *
 * @param tests the names of the generic tests that stand on a renamed table
 */
record MacroBodies(Draft draft, DbtFiles project, RenamedTables tables, Set<String> tests) {
  private static final Pattern BLOCK =
      Pattern.compile(
          "(?s)\\{%[-+]?\\s*(?:test\\s+|macro\\s+(?:test_)?)(\\w+).*?\\{%[-+]?\\s*end(?:macro|test)\\b");

  void list() {
    Set<String> rendered =
        project.view().revision().relations().keySet().stream()
            .flatMap(id -> project.view().macros(id).stream())
            .map(id -> id.substring(id.lastIndexOf('.') + 1))
            .collect(Collectors.toSet());
    for (String file : project.project().macroFiles()) {
      for (MatchResult block : BLOCK.matcher(draft.text(file)).results().toList()) {
        String name = block.group(1);
        boolean reads =
            tests.contains(name)
                || (!rendered.contains(name)
                    && Reference.scan(block.group(), 1).stream()
                        .anyMatch(call -> tables.isMeant(project, call)));
        for (Span code : reads ? new ModelText(block.group() + " %}").code() : List.<Span>of()) {
          for (Span word : tables.change().wordsIn(code.of(block.group()))) {
            draft.leave(
                draft.locate(file, block.start() + code.start() + word.start()),
                Manual.Kind.SQL,
                "the macro "
                    + name
                    + " reads a table whose column is renamed, and names "
                    + tables.change().from());
          }
        }
      }
    }
  }
}
