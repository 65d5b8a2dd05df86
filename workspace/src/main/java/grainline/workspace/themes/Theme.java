package grainline.workspace.themes;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Documents that link to each other more than to the rest. It has no name, only evidence.
 *
 * @param id T1 for the largest; it holds only for one revision and resolution
 * @param conductance the share of its links that lead to or from other documents
 * @param labels the link labels that most of its documents use
 * @param central the documents with most links inside it
 * @param documents its documents' URIs, the most central first
 * @param touches the rows that hold a value which its documents name, if a column was given
 */
public record Theme(
    String id,
    int size,
    double conductance,
    Theme.Cohesion cohesion,
    List<Theme.Label> labels,
    List<Theme.Central> central,
    List<String> documents,
    Theme.@Nullable Touch touches) {
  /** Conductance in words, the closest first. */
  public enum Cohesion {
    TIGHT,
    MODERATE,
    LOOSE;

    static Cohesion of(double conductance) {
      return conductance <= 0.2 ? TIGHT : conductance < 0.5 ? MODERATE : LOOSE;
    }
  }

  /** A link's label, and how many of the theme's documents use it. */
  public record Label(String label, int documents) {}

  /** A document, and its links to and from the theme's others. */
  public record Central(String uri, String name, int links) {}

  /** {@code distinct} counts the values of a second column in those rows. */
  public record Touch(int values, long rows, @Nullable Long distinct) {}

  public Theme with(List<String> listed, @Nullable Touch touch) {
    return new Theme(id, size, conductance, cohesion, labels, central, listed, touch);
  }
}
