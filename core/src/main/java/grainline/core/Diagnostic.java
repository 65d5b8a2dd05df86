package grainline.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong, or that was not understood. The analysis of a statement makes one with
 * only a span, and the compiler then places it in the file as it is written.
 *
 * @param kind the family that scripts match on, such as {@code fan_out}
 * @param span where it is in the analyzed SQL or, once it is placed, in {@code source}
 * @param node the id of the node whose answers it taints, or ""
 * @param name the model that it is in, or null
 * @param source the text of the line, or null if it is not at hand
 * @param marked the part of that line to underline, or null
 * @param label a few words to put under the marked text
 * @param because other places that explain it
 * @param intent the evidence of what the author meant, which the SQL contradicts
 * @param reaches the dashboards and other ends that it distorts
 * @param help what the user can do about it
 * @param direction what the change can do to the number of rows, or null if it is not about rows
 * @param witness rows on which it shows, if they were looked for and found
 * @param noWitness why there are none, if they were looked for
 * @param hint what a fix would be made of, if the rule knows
 */
public record Diagnostic(
    Code kind,
    @JsonField("rule") Code code,
    Severity severity,
    String message,
    String file,
    int line,
    @JsonField(JsonField.NONE) Span span,
    @JsonField(JsonField.NONE) String node,
    @Nullable String name,
    @Nullable String source,
    @Nullable String marked,
    String label,
    List<Diagnostic.Place> because,
    List<Intent> intent,
    List<String> reaches,
    String help,
    @Nullable Direction direction,
    Diagnostic.@Nullable Change change,
    @Nullable Witness witness,
    @Nullable String noWitness,
    @JsonField(JsonField.NONE) Diagnostic.@Nullable Hint hint) {

  /**
   * The change that brought a finding.
   *
   * @param edits the names of what was edited
   * @param fingerprint identifies what the edits mean, however they are written
   * @param owners who should sign off
   * @param accepted why the change is intended, or null if nobody has said that it is
   */
  public record Change(
      List<String> edits, String fingerprint, List<String> owners, @Nullable String accepted) {
    private static final int DIGITS = 12;
  }

  /**
   * The columns or values that would put a finding right.
   *
   * @param at the part of the analyzed SQL that they belong in
   * @param written the word that they would replace, or ""
   */
  public record Hint(Span at, String written, List<String> meant) {}

  /** Another place and what it has to do with the finding. */
  public record Place(String file, int line, String text, @JsonField(JsonField.NONE) Span span) {
    public Place(String file, int line, String text) {
      this(file, line, text, Span.NONE);
    }

    /** A place in the analyzed SQL. */
    public Place(Span span, String text) {
      this("", 0, text, span);
    }
  }

  /** A finding at a place in a file. */
  public static Diagnostic at(
      Location at, Code kind, Code code, Severity severity, String message, String help) {
    return new Diagnostic(
        kind, code, severity, message, at.file(), at.line(), Span.NONE, "", null, null, null, "",
        List.of(), List.of(), List.of(), help, null, null, null, null, null);
  }

  /** A finding in the analyzed SQL. */
  public static Diagnostic finding(
      Code kind,
      Code code,
      Severity severity,
      String message,
      Span span,
      String label,
      List<Place> because,
      String help) {
    return new Diagnostic(
        kind, code, severity, message, "", 0, span, "", null, null, null, label, because, List.of(),
        List.of(), help, null, null, null, null, null);
  }

  /**
   * A part of the analyzed SQL that is wrong or not understood. It taints only what depends on it.
   */
  public static Diagnostic gap(Code code, String message, Span span) {
    return finding(code, code, Severity.WARNING, message, span, "", List.of(), "");
  }

  /** A part of the workspace that is wrong or not understood. */
  public static Diagnostic problem(
      String node, Code code, Location at, String message, String help) {
    return at(at, code, code, Severity.WARNING, message, help).about(node);
  }

  /** A file or folder that could not be opened. */
  public static Diagnostic unreadable(String path) {
    return problem(
        "", Code.UNREADABLE, new Location(path, 1), "cannot be read", "Check its permissions.");
  }

  public Location location() {
    return new Location(file, line);
  }

  public Diagnostic as(Severity newSeverity, @Nullable Change newChange) {
    return new Diagnostic(
        kind,
        code,
        newSeverity,
        message,
        file,
        line,
        span,
        node,
        name,
        source,
        marked,
        label,
        because,
        intent,
        reaches,
        help,
        direction,
        newChange,
        witness,
        noWitness,
        hint);
  }

  /** The same with other places that explain it. */
  public Diagnostic explained(List<Place> places) {
    return new Diagnostic(
        kind, code, severity, message, file, line, span, node, name, source, marked, label, places,
        intent, reaches, help, direction, change, witness, noWitness, hint);
  }

  /** The same with the evidence that it contradicts. */
  public Diagnostic against(List<Intent> evidence) {
    return new Diagnostic(
        kind, code, severity, message, file, line, span, node, name, source, marked, label, because,
        evidence, reaches, help, direction, change, witness, noWitness, hint);
  }

  /** The same about the node with this id. */
  public Diagnostic about(String id) {
    return new Diagnostic(
        kind, code, severity, message, file, line, span, id, name, source, marked, label, because,
        intent, reaches, help, direction, change, witness, noWitness, hint);
  }

  /** The same with a part of its line underlined, and a few words under that. */
  public Diagnostic marking(@Nullable String part, String words) {
    return new Diagnostic(
        kind, code, severity, message, file, line, span, node, name, source, part, words, because,
        intent, reaches, help, direction, change, witness, noWitness, hint);
  }

  /** The same about rows that move in a direction. */
  public Diagnostic moving(@Nullable Direction rows) {
    return new Diagnostic(
        kind,
        code,
        severity,
        message,
        file,
        line,
        span,
        node,
        name,
        source,
        marked,
        label,
        because,
        intent,
        reaches,
        help,
        rows == Direction.NONE ? Direction.EITHER : rows,
        change,
        witness,
        noWitness,
        hint);
  }

  /** The same in a named model, with the text of its line and the ends that it distorts. */
  public Diagnostic in(@Nullable String model, @Nullable String text, List<String> ends) {
    return new Diagnostic(
        kind, code, severity, message, file, line, span, node, model, text, marked, label, because,
        intent, ends, help, direction, change, witness, noWitness, hint);
  }

  /** The same as a part of a change that has no model to follow downstream. */
  public Diagnostic brought(List<String> edits, String hash, List<String> owners) {
    return as(severity, new Change(edits, hash.substring(0, Change.DIGITS), owners, null));
  }

  /** The same with the rows that show it, or with the reason why there are none. */
  public Diagnostic shown(@Nullable Witness rows, @Nullable String whyNot) {
    return new Diagnostic(
        kind, code, severity, message, file, line, span, node, name, source, marked, label, because,
        intent, reaches, help, direction, change, rows, whyNot, hint);
  }

  /** The same with what a fix would be made of. */
  public Diagnostic hinting(@Nullable Hint fix) {
    return new Diagnostic(
        kind, code, severity, message, file, line, span, node, name, source, marked, label, because,
        intent, reaches, help, direction, change, witness, noWitness, fix);
  }

  /** Whether both say the same thing, wherever each stands. */
  public boolean saysSameAs(Diagnostic other) {
    return code == other.code && message.equals(other.message);
  }

  /** Whether it is at least as bad as the threshold. */
  public boolean reaches(Severity threshold) {
    return severity.compareTo(threshold) <= 0;
  }
}
