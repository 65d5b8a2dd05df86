package grainline.workspace.domains;

import grainline.graph.NodeType;
import grainline.workspace.generated.Blank;
import java.util.List;
import java.util.Optional;

/**
 * Models that belong together.
 *
 * @param name the declared group, folder or word that sets its models apart best
 * @param evidence what its models share, the most telling first
 * @param lineageInside dependencies between two of its models
 * @param lineageOutside dependencies between one of its models and one of another domain
 * @param models the most read first
 */
public record Domain(
    String id,
    String name,
    int size,
    List<Domain.Trait> evidence,
    int lineageInside,
    int lineageOutside,
    List<Domain.Member> models) {
  /**
   * Something that models share.
   *
   * @param kind {@code declared}, {@code folder}, {@code word}, {@code source} or {@code key}
   * @param inside how many of the domain's models have it
   * @param total how many models of the workspace have it
   */
  public record Trait(String kind, String value, int inside, int total) {}

  /** A model, and what ties it to the others. */
  public record Member(
      String id, String name, NodeType type, String file, int line, List<String> because) {}

  /** Its title, which a model may write unless people have declared the group. */
  public Optional<Blank> blank() {
    return evidence.stream()
            .anyMatch(
                trait -> trait.kind().equals("declared") && trait.value().equalsIgnoreCase(name))
        ? Optional.empty()
        : Optional.of(Blank.ofDomain(id, name, models.stream().map(Member::name).toList()));
  }

  public Domain with(List<Member> listed) {
    return new Domain(id, name, size, evidence, lineageInside, lineageOutside, listed);
  }
}
