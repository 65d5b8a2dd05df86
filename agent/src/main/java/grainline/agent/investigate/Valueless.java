package grainline.agent.investigate;

import grainline.tools.answer.Caveat;
import grainline.tools.describe.Description;
import grainline.tools.describe.RunsView;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.cause.Diagnosis;
import grainline.workspace.findings.Earlier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tool's result without what may quote a row. Besides profiles, that is the message of any failed
 * run or check, since engines quote what they could not convert, and any earlier finding.
 */
final class Valueless {
  private static final Set<Class<?>> QUOTING = Set.of(Caveat.class, Earlier.class);
  private static final Pattern QUOTING_CLUE =
      Pattern.compile(
          "( (?:failed|warned|was skipped)(?: \\d+ times in a row)?:| began to hold) .*");

  private Valueless() {}

  static <R extends Record> String text(Tool<?, R> tool, R result) {
    Record bare = result instanceof Description described ? described.withoutProfile() : result;
    Text out = new Text(false);
    tool.print(tool.resultType().cast(emptied(bare)), out);
    return result instanceof Diagnosis
        ? QUOTING_CLUE.matcher(out.toString()).replaceAll("$1 [withheld]")
        : out.toString();
  }

  /** It goes by types, so a tool that comes to list caveats or findings is covered too. */
  private static Record emptied(Record value) {
    RecordComponent[] parts = value.getClass().getRecordComponents();
    @Nullable Object[] kept = new Object[parts.length];
    try {
      for (int i = 0; i < parts.length; i++) {
        kept[i] = kept(value, parts[i]);
      }
      return value
          .getClass()
          .getConstructor(Stream.of(parts).map(RecordComponent::getType).toArray(Class<?>[]::new))
          .newInstance(kept);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static @Nullable Object kept(Record value, RecordComponent part)
      throws ReflectiveOperationException {
    if (part.getGenericType() instanceof ParameterizedType list
        && list.getRawType() == List.class
        && list.getActualTypeArguments()[0] instanceof Class<?> item
        && QUOTING.contains(item)) {
      return List.of();
    }
    return part.getType() == RunsView.class ? null : part.getAccessor().invoke(value);
  }
}
