import grainline.api.Answer;
import grainline.api.Grainline;
import grainline.io.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps one workspace open, as a server does. Each line of input is a command, then names and
 * values, with tabs between them. Each line of output is the answer and the time that it took.
 */
final class Resident {
  private Resident() {}

  public static void main(String[] arguments) throws IOException {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try (Grainline grainline = Grainline.open(Path.of(arguments[0]))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String[] words = line.split("\t");
        Map<String, String> values = new HashMap<>();
        for (int i = 1; i < words.length; i += 2) {
          values.put(words[i], words[i + 1]);
        }
        long started = System.nanoTime();
        Answer answer = grainline.ask(words[0], values);
        double millis = (System.nanoTime() - started) / 1e6;
        System.out.println(Json.write(Map.of("millis", millis, "answer", answer.fields())));
      }
    }
  }
}
