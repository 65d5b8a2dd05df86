package grainline.code.unit;

import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.io.syntax.Syntax;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What the readers of all languages share: the unit being filled, and the local names in scope. */
public abstract class Reader {
  private static final Pattern SQL =
      Pattern.compile(
          "(?is)\\s*(?:--[^\\n]*\\s+)*\\(?\\s*(?:select\\s.*\\sfrom\\s|with\\s+(?:recursive\\s+)?\\S+\\s+as\\s*\\(|insert\\s+(?:into|overwrite)\\s|update\\s+\\S+(?:\\s+\\w+){0,2}\\s+set\\s|delete\\s+from\\s|merge\\s+into\\s|create\\s.{0,40}(?:table|view)\\s.*\\sselect\\s).*");
  private static final int LONGEST_DOC = 4000;

  private final List<Unit.Declaration> declarations = new ArrayList<>();
  private final List<Unit.Import> imports = new ArrayList<>();
  private final List<Unit.Reference> bases = new ArrayList<>();
  private final List<Unit.Reference> references = new ArrayList<>();
  private final List<Unit.DataUse> data = new ArrayList<>();

  /** The declaration that is being read. */
  protected int scope = Unit.FILE;

  /** The {@link Chain} of each variable in scope. */
  protected Map<String, String> locals = new HashMap<>();

  /** For each type parameter in scope, the chain of a value of it. */
  protected Map<String, String> generics = new HashMap<>();

  protected final Unit unit(String header, String namespace, int errorLine) {
    return new Unit(header, namespace, declarations, imports, bases, references, data, errorLine);
  }

  /** A declaration that is being put together. */
  protected final class Draft {
    private final NodeType kind;
    private final String name;
    private final int line;
    private final Syntax whole;
    public int owner = scope;
    public String signature = "";
    public String doc = "";
    public String visibility = "";
    public boolean hidden;
    public String type = Chain.UNKNOWN;
    public String foreign = "";
    public int arity = -1;

    private Draft(NodeType kind, String name, int line, Syntax whole) {
      this.kind = kind;
      this.name = name;
      this.line = line;
      this.whole = whole;
    }

    /** Declares it, and runs the body as its scope. What the body binds ends with it. */
    public int enter(Runnable body) {
      int outer = scope;
      int index = declarations.size();
      declarations.add(declaration(0));
      scope = index;
      nested(
          () -> {
            Map<String, String> outerGenerics = generics;
            generics = new HashMap<>(generics);
            body.run();
            generics = outerGenerics;
          });
      scope = outer;
      declarations.set(index, declaration(whole.lastLine()));
      return index;
    }

    private Unit.Declaration declaration(int lastLine) {
      return new Unit.Declaration(
          kind,
          name,
          owner,
          line,
          lastLine,
          signature,
          doc.substring(0, Math.min(LONGEST_DOC, doc.length())).strip(),
          visibility,
          hidden,
          type,
          foreign,
          arity);
    }
  }

  protected final Draft draft(NodeType kind, Syntax name, Syntax whole) {
    return draft(kind, name.text(), name.exists() ? name.line : whole.line, whole);
  }

  protected final Draft draft(NodeType kind, String name, int line, Syntax whole) {
    return new Draft(kind, name.isBlank() ? "_" : name.replace(' ', '_'), line, whole);
  }

  /** Runs a block, a closure or the like, whose variables end with it. */
  protected final void nested(Runnable body) {
    Map<String, String> outer = locals;
    locals = new HashMap<>(locals);
    body.run();
    locals = outer;
  }

  /** The kind of a scope; the file's is a module. */
  protected final NodeType kindOf(int index) {
    return index == Unit.FILE ? NodeType.MODULE : declarations.get(index).kind();
  }

  protected final int scopeOf(int index) {
    return declarations.get(index).scope();
  }

  protected final void imported(String name, String chain, boolean exported, int line) {
    if (!name.isEmpty() && !chain.isEmpty()) {
      locals.remove(name);
      imports.add(new Unit.Import(scope, name, chain, exported, line));
    }
  }

  /** Notes a use, and gives the chain back. A field's type is its owner's to hold. */
  protected final String refer(EdgeKind kind, String chain, int line) {
    boolean followable =
        !chain.isEmpty()
            && (!chain.startsWith(Chain.UNKNOWN) || (kind == EdgeKind.CALLS && chain.length() > 1));
    if (followable) {
      (kind == EdgeKind.EXTENDS || kind == EdgeKind.IMPLEMENTS ? bases : references)
          .add(new Unit.Reference(scope, kind, chain, line));
    }
    return chain;
  }

  protected final void uses(Unit.DataUse.Form form, String text, List<String> columns, int line) {
    data.add(new Unit.DataUse(scope, form, text, columns, line));
  }

  /** Notes a string's value if it is SQL. What is interpolated must be {@link #HOLE} in it. */
  protected final void string(String value, int line) {
    if (value.length() > 14 && SQL.matcher(value).matches()) {
      uses(Unit.DataUse.Form.SQL, value, List.of(), line);
    }
  }

  /** Stands for a part of a string that is computed. */
  protected static final String HOLE = Placeholder.UNKNOWN;

  /** A string literal's value without its prefix and quotes. An escaped line break adds no line. */
  protected static String unquote(String literal) {
    int start = 0;
    while (start < literal.length() && "\"'`".indexOf(literal.charAt(start)) < 0) {
      start++;
    }
    int end = start == literal.length() ? start : literal.lastIndexOf(literal.charAt(start)) + 1;
    int width =
        end - start >= 6 && literal.startsWith(literal.substring(start, start + 1).repeat(3), start)
            ? 3
            : 1;
    String value = end - start < 2 ? "" : literal.substring(start + width, end - width);
    return value.indexOf('\\') < 0
        ? value
        : value.replaceAll("\\\\[nrt]", " ").replaceAll("\\\\([\"'`\\n])", "$1");
  }

  /** The text of a comment in the style of Javadoc, or "" if it is another kind. */
  protected static String starred(String comment) {
    return comment.startsWith("/**") && comment.length() > 4
        ? comment.substring(3, comment.length() - 2).replaceAll("(?m)^[ \\t]*\\*? ?", "").strip()
        : "";
  }
}
