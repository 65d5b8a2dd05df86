package grainline.workspace.domains;

import grainline.compiler.cache.Build;
import grainline.compiler.cache.Codec;
import grainline.core.Address;
import grainline.io.file.AtomicFiles;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.search.Search;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The domains of a revision, the largest first.
 *
 * @param ungrouped the names of the models that share nothing with any other
 */
public record Domains(List<Domain> all, int models, List<String> ungrouped) {
  /** An overview must be instant, so it leaves a larger workspace's domains to be asked for. */
  private static final int MAX_MODELS_UNASKED = 1500;

  private static final Map<String, String> SYNONYMS =
      Map.of(
          "revenue", "revenue OR arr OR mrr OR billings OR bookings",
          "marketing", "marketing OR campaign OR attribution",
          "sales", "sales OR opportunity OR deal",
          "support", "support OR ticket",
          "usage", "usage OR activity OR engagement");

  /** The domains that were last found, and the revision that they are of. */
  record Kept(String revision, Domains domains) {}

  /** A domain by its name and size. */
  public record Brief(String id, String name, int models) {}

  /** The domains at the usual resolution. They are kept until the graph changes. */
  public static Domains of(Context context, Index index) {
    return kept(context, index).orElseGet(() -> keep(context, index, new Grouping(index).find(1)));
  }

  /** The domains for an overview. */
  public static List<Brief> briefly(Context context, Index index) {
    int size = index.overview().models().total() + index.overview().statements().total();
    Optional<Domains> domains =
        size > 1 && size <= MAX_MODELS_UNASKED
            ? Optional.of(of(context, index))
            : kept(context, index);
    return domains.stream()
        .flatMap(found -> found.all().stream())
        .map(d -> new Brief(d.id(), d.name(), d.size()))
        .toList();
  }

  /** The query for a business word, with the words that models use for it. */
  public static String widened(String word) {
    return SYNONYMS.getOrDefault(word.toLowerCase(Locale.ROOT), word);
  }

  private static Path file(Context context) {
    return context.indexed().stateFolder().resolve("cache").resolve("domains.bin");
  }

  private static Optional<Domains> kept(Context context, Index index) {
    try {
      return Optional.of(Codec.decode(Files.readAllBytes(file(context)), Kept.class))
          .filter(kept -> kept.revision().equals(Build.STAMP + index.overview().revision()))
          .map(Kept::domains);
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static Domains keep(Context context, Index index, Domains domains) {

    try {
      AtomicFiles.write(
          file(context),
          Codec.encode(new Kept(Build.STAMP + index.overview().revision(), domains)));

      return domains;
    } catch (IOException e) {
      // They are only kept to save time.
      return domains;
    }
  }

  /**
   * The domains that some words mean: the one of that name, else that of the model of that name,
   * else those in which a search for the words finds most.
   */
  public List<Domain> matching(String words, Index index) {
    String name = words.strip().replaceFirst("^domain:", "");
    List<Domain> named =
        all.stream()
            .filter(
                d ->
                    d.name().equalsIgnoreCase(name)
                        || (Traits.subjects(d.name()).equals(Traits.subjects(name))
                            && !Traits.subjects(name).isEmpty()))
            .toList();
    if (!named.isEmpty()) {
      return named;
    }
    Map<String, Domain> byModel = new HashMap<>();
    all.forEach(domain -> domain.models().forEach(model -> byModel.put(model.id(), domain)));
    List<Domain> owning =
        index.names().resolve(name).stream()
            .map(node -> byModel.get(node.id()))
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    if (!owning.isEmpty()) {
      return owning;
    }
    Map<String, Double> scores = new HashMap<>();
    Set<String> counted = new HashSet<>();
    for (String id :
        new Search(index.graph())
            .find(widened(name), m -> byModel.containsKey(Address.of(m.id()).node()))
            .ids()) {
      String model = Address.of(id).node();
      if (counted.add(model)) {
        scores.merge(
            Objects.requireNonNull(byModel.get(model)).id(),
            1 / (3.0 + counted.size()),
            Double::sum);
      }
    }
    double best = scores.values().stream().mapToDouble(score -> score).max().orElse(1);
    return all.stream()
        .filter(domain -> scores.getOrDefault(domain.id(), 0.0) >= 0.6 * best)
        .sorted(Comparator.comparingDouble(domain -> -scores.getOrDefault(domain.id(), 0.0)))
        .toList();
  }
}
