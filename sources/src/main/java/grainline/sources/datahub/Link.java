package grainline.sources.datahub;

import grainline.io.http.JsonClient;
import grainline.io.yaml.Yaml;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * An element of an entity's {@code institutionalMemory}. An element has no id, so a finding's id,
 * and all else that is needed to read it back, is in the query of its URL.
 */
public record Link(String url, String description) {
  private static final String ID = "grainline-finding";

  /** A finding's link. {@code page} is where a person can read it. */
  public static Link ofFinding(
      String page, String id, Map<String, List<String>> fields, String description) {
    StringBuilder url = new StringBuilder(page + "?" + ID + "=" + JsonClient.encode(id));
    fields.forEach(
        (name, values) ->
            values.forEach(
                value ->
                    url.append('&').append(name).append('=').append(JsonClient.encode(value))));
    return new Link(url.toString(), description);
  }

  static List<Link> all(Yaml memory) {
    return memory.get("elements").items().stream().map(Link::of).toList();
  }

  static Link of(Yaml element) {
    return new Link(element.get("url").textOr(""), element.get("description").textOr(""));
  }

  /** The id of the finding that it stands for, or "" if a person added it. */
  public String finding() {
    return field(ID);
  }

  public String field(String name) {
    return fields(name).stream().findFirst().orElse("");
  }

  public List<String> fields(String name) {
    try {
      return Arrays.stream(url.substring(url.indexOf('?') + 1).split("&", -1))
          .filter(pair -> pair.startsWith(name + "="))
          .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), StandardCharsets.UTF_8))
          .toList();
    } catch (IllegalArgumentException e) {
      return List.of();
    }
  }
}
