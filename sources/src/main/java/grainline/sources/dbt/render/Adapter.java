package grainline.sources.dbt.render;

import grainline.core.Code;
import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.Relation;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.project.Target;
import grainline.sql.schema.Table;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * {@code adapter}. Every relation is taken to exist, except a model's own table in its full build.
 */
record Adapter(Pass pass) implements HostObject {
  @Override
  public @Nullable Object attribute(String name) {
    return (Invocable) arguments -> invoke(name, arguments);
  }

  @Override
  public Object invoke(String name, Arguments arguments) {
    Target target = pass.project().target();
    return switch (name) {
      case "dispatch" ->
          pass.scope()
              .dispatch(arguments.text(0, "macro_name"), arguments.text(1, "macro_namespace", ""));
      case "quote" -> target.quote(arguments.text(0, "identifier"));
      case "quote_as_configured" ->
          Config.flagOf(
                  pass.project().quoting().get(arguments.text(1, "quote_key")),
                  target.quotesByDefault())
              ? target.quote(arguments.text(0, "identifier"))
              : arguments.text(0, "identifier");
      case "type" -> target.adapter();
      case "get_relation" -> relation(arguments);
      case "get_columns_in_relation" -> columns(arguments.required(0, "relation"));
      case "has_unlisted_columns" -> hasUnlistedColumns(arguments.required(0, "relation"));
      case "is_ephemeral" -> isEphemeral(arguments.required(0, "relation"));
      case "check_schema_exists" -> true;
      case "commit", "create_schema", "expand_target_column_types" -> "";
      case "execute", "add_query" -> {
        pass.ran(arguments.required(0, "sql"));
        yield pass.unknown(
            Code.NEEDS_QUERY, "the SQL depends on the result of a query", Queries.HELP);
      }
      case "drop_relation", "truncate_relation" -> ran("drop table", arguments);
      case "drop_schema", "rename_relation" -> ran(name.replace('_', ' '), arguments);
      default ->
          pass.unknown(Code.NEEDS_QUERY, "adapter." + name + " asks the warehouse", Queries.HELP);
    };
  }

  private static boolean isEphemeral(Object relation) {
    return relation instanceof Relation known && known.type().equals("cte");
  }

  private String ran(String statement, Arguments arguments) {
    pass.ran(
        arguments.unknown() != null
            ? Placeholder.UNKNOWN
            : statement
                + " "
                + arguments.positional().stream()
                    .map(Printer::text)
                    .collect(Collectors.joining(" ")));
    return "";
  }

  private Object relation(Arguments arguments) {
    if (pass.isParsing()) {
      return None.NONE;
    }
    Unknown unknown = arguments.unknown();
    if (unknown != null) {
      return unknown;
    }
    Relation asked =
        Relation.of(
            pass.project().target(),
            arguments.text(0, "database", ""),
            arguments.text(1, "schema", ""),
            arguments.text(2, "identifier"),
            pass.project().quoting());
    if (asked.key().equals(pass.resource().relation().key())) {
      return pass.isIncremental() ? asked : None.NONE;
    }
    Resource known = pass.lookups().resource(asked);
    return known != null && known.materialized().equals("view") ? asked.withType("view") : asked;
  }

  private Table table(Object given) {
    Relation relation =
        given instanceof Relation known
            ? known
            : given instanceof String text ? Queries.relation(pass.project().target(), text) : null;
    Resource resource =
        relation == null || pass.isParsing() ? null : pass.lookups().resource(relation);
    // A model's own columns are what is being worked out, so they are never looked up.
    return resource == null || resource.id().equals(pass.resource().id())
        ? Table.unknown("")
        : pass.lookups().table(resource);
  }

  /** Whether any of these relations may have columns that nobody lists. */
  boolean hasUnlistedColumns(Object relations) {
    for (Object relation : relations instanceof List<?> several ? several : List.of(relations)) {
      if (table(relation).open()) {
        return true;
      }
    }
    return false;
  }

  boolean hasUntypedColumns(Object relations) {
    return Values.items(relations).stream()
        .flatMap(relation -> table(relation).columns().stream())
        .anyMatch(column -> !column.type().isKnown());
  }

  /** The known columns, and then an unknown if there may be more. */
  private Object columns(Object relation) {
    List<Object> columns = new ArrayList<>();
    // An ephemeral model is in no catalog, so the warehouse lists no column for it.
    if (pass.isParsing() || relation == None.NONE || isEphemeral(relation)) {
      return columns;
    }
    if (relation instanceof Unknown) {
      return relation;
    }
    Table table = table(relation);
    for (Table.Column column : table.columns()) {
      columns.add(ColumnObject.of(pass.project().target(), column));
    }
    if (table.open()) {
      columns.add(
          pass.unknown(
              Code.NEEDS_COLUMNS,
              "the template needs the columns of "
                  + Printer.text(relation)
                  + ", which are not all known",
              "run `dbt docs generate`, so that target/catalog.json lists them"));
    }
    return columns;
  }
}
