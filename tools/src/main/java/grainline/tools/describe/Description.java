package grainline.tools.describe;

import grainline.compiler.Understanding;
import grainline.core.Code;
import grainline.core.Owner;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.tools.answer.Caveat;
import grainline.tools.answer.Connections;
import grainline.tools.answer.ProfileView;
import grainline.workspace.findings.Earlier;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.meaning.Clause;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One node, column or document. The parts that do not apply to its type are empty or null.
 *
 * @param relation the name by which SQL reads it
 * @param keys the minimal sets of columns on which no two rows agree
 * @param population the conditions that decide which rows it holds, from the sources up
 * @param populationFrom the sources that its rows start from
 * @param columnFilter the words of which a listed column's name has one, or none
 * @param brief whether its text is to be cut down to a size that suits an agent
 * @param moreColumns whether it may have columns that are not known by name
 * @param columnsInUse columns that nothing lists, but that its readers name
 * @param expression the select item that computes a column
 * @param upstream what it reads; for a column, what its value comes from
 * @param sql its rendered SQL, if that was asked for
 * @param documents the documents that name it; for a document, its links and what it names
 */
public record Description(
    String id,
    String name,
    NodeType type,
    String file,
    int line,
    String description,
    Map<String, String> attributes,
    List<Owner> owners,
    @Nullable String relation,
    @Nullable Understanding understanding,
    List<List<String>> keys,
    @Nullable Grain grain,
    List<Description.Condition> population,
    int totalPopulation,
    List<String> populationFrom,
    List<Description.Column> columns,
    int totalColumns,
    List<String> columnFilter,
    boolean moreColumns,
    List<String> columnsInUse,
    @Nullable String expression,
    List<Description.Stated> constraints,
    Description.Neighbours upstream,
    Description.Neighbours downstream,
    @Nullable ProfileView profile,
    @Nullable RunsView runs,
    List<Caveat> caveats,
    List<DiagnosticView> problems,
    @Nullable String sql,
    List<String> notes,
    List<Earlier> earlierFindings,
    @Nullable Connections documents,
    @Nullable SymbolView code,
    boolean brief,
    Stamp revision) {

  /** This description without what was read from rows. */
  public Description withoutProfile() {
    return new Description(
        id,
        name,
        type,
        file,
        line,
        description,
        attributes,
        owners,
        relation,
        understanding,
        keys,
        grain,
        population,
        totalPopulation,
        populationFrom,
        columns,
        totalColumns,
        columnFilter,
        moreColumns,
        columnsInUse,
        expression,
        constraints,
        upstream,
        downstream,
        null,
        runs,
        List.of(),
        problems.stream().filter(problem -> problem.code() != Code.CONTRADICTED_BY_DATA).toList(),
        sql,
        notes,
        earlierFindings,
        documents,
        code,
        brief,
        revision);
  }

  /** A column. {@code type} and {@code description} are null if nobody says. */
  public record Column(
      String name,
      @Nullable String type,
      @Nullable String description,
      List<String> facts,
      boolean measure,
      String file,
      int line) {}

  /**
   * A filter, join or dedupe that decides rows, or a part that is not understood and may.
   *
   * @param of the table that has it
   * @param remoteness how far it lies from the table's own rows. A cut list keeps the lowest.
   */
  public record Condition(
      String of, Clause.Kind kind, String text, int remoteness, String file, int line) {}

  /** What a test, a contract or DDL says of the rows. */
  public record Stated(String claim, Strength strength, String file, int line) {}

  /** What lies one hop away, and how many there are in all. */
  public record Neighbours(List<Neighbour> nodes, int total) {}

  /** A node or column one hop away, and the line that joins the two. */
  public record Neighbour(
      String id, String name, NodeType type, EdgeKind kind, String file, int line) {}
}
