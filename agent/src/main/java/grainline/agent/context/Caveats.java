package grainline.agent.context;

import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Phrases;
import grainline.tools.answer.Caveat;
import grainline.workspace.Context;
import grainline.workspace.findings.Earlier;
import grainline.workspace.index.Index;
import java.util.ArrayList;
import java.util.List;

/** What is known against some tables: findings that still hold, and tests that the rows break. */
public final class Caveats {
  private Caveats() {}

  /** {@code used} are the rows and columns of those tables that matter. */
  public static List<String> of(
      List<String> tables, List<Address> used, Context context, Index index) {
    List<String> caveats = new ArrayList<>();
    for (Earlier finding : Earlier.on(context, index, tables)) {
      if (!finding.stale() && tables.contains(Address.of(finding.subject()).node())) {
        caveats.add(
            index.names().node(finding.subject()).name()
                + ": "
                + Phrases.brief(finding.title(), 300)
                + " (finding "
                + finding.id()
                + (finding.author().isEmpty() ? "" : ", by " + finding.author())
                + ")");
      }
    }
    for (String table : tables) {
      index.graph().problems(table).stream()
          .filter(problem -> problem.code() == Code.CONTRADICTED_BY_DATA)
          .forEach(
              problem ->
                  caveats.add(
                      index.names().node(table).name()
                          + ": "
                          + Phrases.brief(problem.message(), 300)));
    }
    Caveat.on(context, index, used)
        .forEach(
            failed ->
                caveats.add(
                    failed.table()
                        + ": the check "
                        + failed.check()
                        + " failed when it last ran: "
                        + Phrases.brief(failed.message(), 200)));
    return caveats;
  }
}
