package grainline.sources.dbt.render;

import grainline.core.Code;
import grainline.jinja.syntax.Template;
import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.Unknown;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Variables;
import org.jspecify.annotations.Nullable;

/** {@code ref}, {@code source}, {@code var} and the other functions that look something up. */
record ContextFunction(Pass pass, String name) implements Invocable, HostObject {
  @Override
  public Object call(Arguments arguments) {
    if (name.equals("is_incremental")) {
      return pass.isIncremental();
    }
    if (!arguments.positional().isEmpty()
        && arguments.positional().getFirst() instanceof Unknown unknown) {
      return unknown;
    }
    return switch (name) {
      case "var" -> var(arguments);
      case "env_var" -> variable(arguments);
      case "render" -> pass.evaluation().renderNested(arguments.text(0, "string"));
      default -> reference(arguments);
    };
  }

  private Object reference(Arguments arguments) {
    Unknown unknown = arguments.unknown();
    if (unknown != null) {
      return unknown;
    }
    int line = pass.evaluation().line();
    if (name.equals("source")) {
      return pass.resolve(
          new Reference(
              true,
              named(arguments.text(0, "source_name")),
              named(arguments.text(1, "table_name")),
              "",
              line));
    }
    boolean scoped = arguments.positional().size() > 1;
    return pass.resolve(
        new Reference(
            false,
            scoped ? named(arguments.text(0, "package", "")) : "",
            named(arguments.text(scoped ? 1 : 0, "name")),
            named(arguments.text(2, "version", arguments.text(2, "v", ""))),
            line));
  }

  private String named(String part) {
    return pass.project().variables().name(part);
  }

  private Object var(Arguments arguments) {
    String wanted = arguments.text(0, "var_name");
    Object value = pass.lookups().var(wanted);
    if (pass.project().isPrivateVar(wanted)) {
      pass.evaluation().operations().expectSymbols();
    }
    if (value instanceof Unknown) {
      return pass.unknown(
          Code.PRIVATE_VALUE, Variables.whyWithheld("the var " + wanted), Variables.howToDeclare());
    }
    if (value == null) {
      return arguments.has(1, "default")
          ? arguments.optional(1, "default")
          : pass.unknown(
              Code.MISSING_VAR,
              "the var '" + wanted + "' is not set",
              "index with --vars '{" + wanted + ": …}', or give it a default");
    }
    return value instanceof String text && Template.hasTags(text)
        ? pass.evaluation().renderNested(text)
        : value;
  }

  private Object variable(Arguments arguments) {
    String wanted = arguments.text(0, "var");
    String value = pass.lookups().variable(wanted);
    if (value != null || arguments.has(1, "default")) {
      return value != null ? value : arguments.optional(1, "default");
    }
    return pass.unknown(
        Code.MISSING_ENV_VAR,
        "the environment variable " + wanted + " is not set",
        "set it, or give env_var a default");
  }

  @Override
  public @Nullable Object attribute(String member) {
    return null;
  }

  @Override
  public @Nullable Object invoke(String member, Arguments arguments) {
    return member.equals("has_var")
        ? (Object) (pass.lookups().var(arguments.text(0, "var_name")) != null)
        : null;
  }
}
