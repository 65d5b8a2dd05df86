package grainline.sources.pull;

import grainline.io.http.JsonClient;
import grainline.io.http.ServiceException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Secrets from the environment. */
public record Credentials(String service, Function<String, @Nullable String> environment) {
  String get(String variable) {
    return Objects.requireNonNullElse(environment.apply(variable), "").strip();
  }

  String require(String variable) {
    if (get(variable).isEmpty()) {
      throw new ServiceException(
          "Set " + variable + " in the environment, to log in to " + service + ".", 0);
    }
    return get(variable);
  }

  static void basic(JsonClient client, String user, String password) {
    client
        .conceal(password)
        .authorize(
            "Authorization",
            "Basic ",
            Base64.getEncoder()
                .encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8)));
  }
}
