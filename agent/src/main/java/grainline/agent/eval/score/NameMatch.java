package grainline.agent.eval.score;

import grainline.agent.eval.suite.Task;
import grainline.core.Phrases;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Scores an answer that is a list of names. Naming everything is as wrong as naming nothing. */
public final class NameMatch {
  private static final Pattern MARK = Pattern.compile("(?is).*\\banswer\\W{0,3}:(.*)");

  private NameMatch() {}

  /** Only what follows the last "ANSWER:" counts, or without one the last line. */
  public static Verdict score(Task task, String answer) {
    Matcher marked = MARK.matcher(answer);
    String list =
        marked.matches()
            ? marked.group(1).strip().split("\\n\\s*\\n", 2)[0]
            : answer.strip().substring(answer.strip().lastIndexOf('\n') + 1);
    List<String> said =
        Pattern.compile("[\\w./:#-]*[A-Za-z][\\w./:#-]*")
            .matcher(list)
            .results()
            .map(word -> word.group().replaceAll("^[.:-]+|[.:]+$", ""))
            .filter(word -> !word.equalsIgnoreCase("and"))
            .distinct()
            .toList();
    List<String> missing =
        task.names().stream()
            .filter(name -> said.stream().noneMatch(word -> means(word, name)))
            .toList();
    List<String> wrong =
        said.stream()
            .filter(
                word ->
                    Stream.concat(task.names().stream(), task.allowed().stream())
                        .noneMatch(name -> means(word, name)))
            .toList();
    String reason =
        Stream.of(
                missing.isEmpty() ? "" : "missing " + Phrases.some(missing, 5),
                wrong.isEmpty() ? "" : "wrongly names " + Phrases.some(wrong, 5))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("; "));
    return new Verdict(
        reason.isEmpty(),
        said.isEmpty() ? 0 : 1 - wrong.size() / (double) said.size(),
        1 - missing.size() / (double) task.names().size(),
        reason);
  }

  /** A name may be given with its schema, package or folder, or as its file. */
  private static boolean means(String word, String name) {
    return ("." + dotted(word)).endsWith("." + dotted(name));
  }

  private static String dotted(String name) {
    return name.toLowerCase(Locale.ROOT)
        .replaceFirst("(\\.(sql|py))?(:\\d+)?$", "")
        .replaceAll("(\\.py)?[/:#]+", ".");
  }

  /** Whether a text has each part of a name on one line. */
  public static boolean shows(String text, String name) {
    List<Pattern> parts =
        Arrays.stream(dotted(name).split("\\.", -1))
            .map(part -> Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(part) + "(?!\\w)"))
            .toList();
    return text.lines()
        .anyMatch(line -> parts.stream().allMatch(part -> part.matcher(line).find()));
  }
}
