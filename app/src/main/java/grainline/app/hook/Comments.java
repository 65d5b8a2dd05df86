package grainline.app.hook;

import grainline.io.http.JsonClient;
import grainline.io.http.ServiceException;
import grainline.io.yaml.Yaml;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Our one comment on a pull request, known by the marker that it starts with. */
final class Comments {
  private static final int PAGE = 100;

  private final JsonClient github;
  private final String issues;
  private final int number;
  private final String marker;

  Comments(String api, String repository, int number, String token, String marker) {
    this.github =
        new JsonClient("GitHub", api, JsonClient.Patience.USUAL)
            .authorize("Authorization", "Bearer ", token)
            .header("Accept", "application/vnd.github+json")
            .header("X-GitHub-Api-Version", "2022-11-28");
    this.issues = "/repos/" + repository + "/issues/";
    this.number = number;
    this.marker = marker;
  }

  /** Updates the comment. If there is none, it is made only with {@code create}. */
  void put(String text, boolean create) {
    String body = marker + text;
    Yaml ours = find();
    if (ours == null && create) {
      github.post(issues + number + "/comments", Map.of("body", body));
    } else if (ours != null && !ours.get("body").text().strip().equals(body.strip())) {
      github.patch(
          issues + "comments/" + JsonClient.encode(ours.get("id").text()), Map.of("body", body));
    }
  }

  private @Nullable Yaml find() {
    for (int page = 1; ; page++) {
      List<Yaml> comments =
          github.get(issues + number + "/comments?per_page=" + PAGE + "&page=" + page).items();
      for (Yaml comment : comments) {
        if (comment.get("body").text().startsWith(marker) && isOurs(comment.get("user"))) {
          return comment;
        }
      }
      if (comments.size() < PAGE) {
        return null;
      }
    }
  }

  /**
   * A person may have pasted the marker. A job's own token is a bot's, and has no user to ask for.
   */
  private boolean isOurs(Yaml author) {
    try {
      return author.get("type").text().equals("Bot")
          || github.get("/user").get("login").text().equals(author.get("login").text());
    } catch (ServiceException e) {
      return false;
    }
  }
}
