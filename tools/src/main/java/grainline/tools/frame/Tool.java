package grainline.tools.frame;

import grainline.core.UsageException;
import grainline.workspace.Context;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/**
 * One question. The request's components, marked with {@link Parameter}, become options and the
 * input schema. The result's components, in snake_case, become the JSON and the output schema.
 */
public interface Tool<Q extends Record, R extends Record> {
  Offer offer();

  default Class<Q> requestType() {
    return typeArgument(0);
  }

  default Class<R> resultType() {
    return typeArgument(1);
  }

  /** One of the two records that its class names where it implements this interface. */
  @SuppressWarnings("unchecked")
  private <T> Class<T> typeArgument(int position) {
    for (Type implemented : getClass().getGenericInterfaces()) {
      if (implemented instanceof ParameterizedType tool && tool.getRawType().equals(Tool.class)) {
        return (Class<T>) tool.getActualTypeArguments()[position];
      }
    }
    throw new IllegalStateException(getClass() + " has to implement Tool itself");
  }

  /** Throws {@link UsageException} for bad usage or input. */
  R run(Q request, Context context);

  /** Writes the form that a person or an agent reads. */
  void print(R result, Text out);

  /** Writes what goes to standard error, beside an answer that a program is to read. */
  default void printAside(R result, Text out) {}

  /** Whether the answer is no, which makes the command exit with 1. */
  default boolean isNegative(R result) {
    return false;
  }

  /** Whether the workspace has inputs for it, so that agents are shown it. Never indexes. */
  default boolean isOffered(Context context) {
    return true;
  }

  /**
   * The most characters that an agent is sent if it gives no {@code limit}, or 0 for any number.
   * The tool is then run again with lower limits, so it must only read.
   */
  default int budget() {
    return 0;
  }

  /** Whether an agent's call may write a file. */
  default boolean writes() {
    return false;
  }

  /** Whether it may send queries to a warehouse. */
  default boolean reachesWarehouse() {
    return false;
  }

  /**
   * How a tool is offered.
   *
   * @param mcpName its name for agents, or null if it is a command only
   * @param summary one line, for lists of commands
   * @param description when to use it and what it gives, written for an agent
   * @param example a whole command line
   */
  record Offer(
      String command,
      @Nullable String mcpName,
      String summary,
      String description,
      String example) {}
}
