package grainline.tools.domains;

import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.graph.NodeType;
import grainline.tools.answer.Print;
import grainline.tools.answer.Resolution;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import grainline.workspace.domains.Domain;
import grainline.workspace.domains.Domains;
import grainline.workspace.domains.Grouping;
import grainline.workspace.generated.Filled;
import grainline.workspace.generated.Generated;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.search.Search;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code domains}: which models belong together, and why. */
public final class DomainsTool implements Tool<DomainsTool.Request, DomainsTool.Result> {
  private static final int MODELS_IN_OVERVIEW = 6;

  /** Which domains to show. */
  public record Request(
      @Parameter(
              help = "A domain, a model or a business word. Without it, all domains.",
              form = Parameter.Form.WORDS)
          @Nullable String about,
      @Parameter(help = Resolution.HELP, fallback = "1") String resolution,
      @Parameter(help = "The most models to list for each domain; 0 lists all.", fallback = "200")
          int limit) {}

  /**
   * The domains. They are inferred, so their strength is {@code assumed}.
   *
   * @param ungrouped the models that share nothing with any other
   */
  public record Result(
      @Nullable String about,
      List<Domain> domains,
      int totalDomains,
      int totalModels,
      List<String> ungrouped,
      Strength strength,
      List<Filled> titles,
      List<String> notes,
      Stamp revision) {}

  @Override
  public Offer offer() {
    return new Offer(
        "domains",
        null,
        "Group models into business domains, with the evidence.",
        "Groups models by lineage, shared keys, names, folders and dbt groups. Give a word to get the"
            + " models of the domain that it belongs to.",
        "grainline domains revenue");
  }

  @Override
  public Result run(Request request, Context context) {
    double resolution = Resolution.parse(request.resolution());
    return context.ask(
        index ->
            answer(
                request,
                resolution == 1 ? Domains.of(context, index) : new Grouping(index).find(resolution),
                context,
                index));
  }

  private static Result answer(Request request, Domains domains, Context context, Index index) {
    String about = request.about() == null || request.about().isBlank() ? null : request.about();
    List<Domain> chosen = about == null ? domains.all() : domains.matching(about, index);
    List<String> names = domains.all().stream().map(Domain::name).toList();
    List<String> notes = new ArrayList<>();
    if (about != null && chosen.isEmpty()) {
      notes.add(
          "No grouped model has '"
              + about
              + "' in its name, description or columns. The domains: "
              + Phrases.some(names, 30));
    } else if (about != null
        && !chosen.getFirst().id().equalsIgnoreCase(about)
        && !chosen.getFirst().name().equalsIgnoreCase(about)) {
      notes.add(
          "No domain is called '"
              + about
              + "'. These hold the best matches for: "
              + Domains.widened(about));
      Set<String> listed =
          chosen.stream()
              .flatMap(domain -> domain.models().stream())
              .map(Domain.Member::id)
              .collect(Collectors.toSet());
      Search.Result found =
          new Search(index.graph())
              .find(
                  Domains.widened(about),
                  match ->
                      match.type() == NodeType.MODEL
                          && !match.installed()
                          && !listed.contains(match.id()));
      if (found.allWords()
          && index.names().resolve(about).stream().noneMatch(node -> listed.contains(node.id()))) {
        notes.add(
            "Models elsewhere that match too: "
                + Phrases.some(
                    found.ids().stream().map(id -> index.names().node(id).name()).toList(), 12));
      }
    }
    return new Result(
        about,
        chosen.stream()
            .map(domain -> domain.with(Phrases.first(domain.models(), request.limit())))
            .toList(),
        names.size(),
        domains.models(),
        domains.ungrouped(),
        Strength.ASSUMED,
        Generated.of(
            context, () -> chosen.stream().flatMap(domain -> domain.blank().stream()).toList()),
        notes,
        Stamp.of(index));
  }

  @Override
  public void print(Result result, Text out) {
    out.add(Text.Style.STRONG, Phrases.count(result.totalModels(), "model"));
    out.add(": " + Phrases.number(result.totalModels() - result.ungrouped().size()) + " in ");
    out.line(
        Phrases.count(result.totalDomains(), "domain")
            + ", "
            + result.ungrouped().size()
            + " in none");
    for (Domain domain : result.domains()) {
      out.line()
          .add(Text.Style.NAME, domain.id())
          .add("  " + Phrases.count(domain.size(), "model"));
      out.line(
          "; lineage: "
              + domain.lineageInside()
              + " edges inside, "
              + domain.lineageOutside()
              + " to other domains");
      result.titles().stream()
          .filter(title -> title.id().equals(domain.id()))
          .forEach(
              title -> out.add(Text.Style.DIM, "  " + title.heading() + "  ").line(title.text()));
      if (!domain.evidence().isEmpty()) {
        out.add(Text.Style.DIM, "  share   ");
        out.line(
            domain.evidence().stream()
                .map(
                    t ->
                        "%s %s (%d of its %d)"
                            .formatted(t.kind(), t.value(), t.inside(), t.total()))
                .collect(Collectors.joining(", ")));
      }
      if (result.about() == null) {
        List<String> names = domain.models().stream().map(Domain.Member::name).toList();
        out.add(Text.Style.DIM, "  models  ")
            .line(Phrases.some(names, MODELS_IN_OVERVIEW, domain.size()));
        continue;
      }
      for (Domain.Member model : domain.models()) {
        Print.item(
            new Item(model.id(), model.name(), model.type(), model.file(), model.line()), out);
        out.add(Text.Style.DIM, "  " + String.join("; ", model.because())).line();
      }
      Print.cut(domain.models().size(), domain.size(), out);
    }
    out.line();
    if (result.about() == null && !result.ungrouped().isEmpty()) {
      out.line("In no domain: " + Phrases.some(result.ungrouped(), 10));
    }
    Print.notes(result.notes(), out);
    Print.revision(result.revision(), out);
  }
}
