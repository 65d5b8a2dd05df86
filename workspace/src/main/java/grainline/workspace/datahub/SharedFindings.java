package grainline.workspace.datahub;

import grainline.core.Address;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.text.MarkdownText;
import grainline.sources.datahub.DataHub;
import grainline.sources.datahub.DataHubSource;
import grainline.sources.datahub.Link;
import grainline.workspace.Context;
import grainline.workspace.findings.Draft;
import grainline.workspace.findings.FindingStore;
import grainline.workspace.findings.SavedFinding;
import grainline.workspace.index.Index;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Findings as links on DataHub's entities, and back. */
public final class SharedFindings {
  /**
   * Longer hashes are left out of a URL, and the finding then counts as stale where it is read
   * back.
   */
  private static final int LONGEST_MEANING = 1500;

  private final Index index;
  private final FindingStore store;
  public final List<String> notes = new ArrayList<>();

  public SharedFindings(Context context, Index index) {
    this.index = index;
    store = new FindingStore(context, index);
  }

  /**
   * Gives how many entities were written to. {@code pages} is what findings' paths are put after.
   */
  public int push(DataHub server, Datasets datasets, String pages) {
    Map<String, List<Link>> links = new LinkedHashMap<>();
    for (SavedFinding finding : store.list(each -> true)) {
      datasets
          .urn(Address.of(finding.subject()).node())
          .ifPresentOrElse(
              urn -> links.computeIfAbsent(urn, key -> new ArrayList<>()).add(link(finding, pages)),
              () ->
                  notes.add(
                      finding.id()
                          + " was not written: DataHub has no entity for "
                          + finding.subject()
                          + "."));
    }
    notes.addAll(store.unreadable());
    int written = 0;
    for (Map.Entry<String, List<Link>> entity : links.entrySet()) {
      if (!server.knows(entity.getKey())) {
        notes.add(
            "DataHub has no "
                + entity.getKey()
                + ", so its findings were not written. Pull first, or give --env.");
      } else if (server.link(entity.getKey(), entity.getValue())) {
        written++;
      }
    }
    return written;
  }

  private Link link(SavedFinding finding, String pages) {
    Map<String, List<String>> fields = new LinkedHashMap<>();
    fields.put("subject", List.of(finding.subject()));
    fields.put("kind", List.of(finding.kind()));
    fields.put("severity", List.of(finding.severity()));
    fields.put("author", List.of(finding.author()));
    List<String> meaning = store.meaning(finding);
    if (meaning.toString().length() + finding.evidence().toString().length() <= LONGEST_MEANING) {
      fields.put("evidence", finding.evidence());
      fields.put("meaning", meaning);
    }
    return Link.ofFinding(
        pages.replaceFirst("/*$", "/") + finding.file().replace(" ", "%20"),
        finding.id(),
        fields,
        (finding.stale() ? "[stale] " : "") + finding.title());
  }

  /** Saves the findings that DataHub has and the workspace lacks, and gives how many. */
  public int adopt() {
    Set<String> known =
        store.list(each -> true).stream()
            .map(SavedFinding::id)
            .collect(Collectors.toCollection(HashSet::new));
    int adopted = 0;
    for (DataHubSource.Links links : index.attached(DataHubSource.URN, DataHubSource.Links.class)) {
      for (Link link : links.links()) {
        if (!link.finding().isEmpty() && known.add(link.finding())) {
          String subject =
              index.graph().node(Address.of(link.field("subject")).node()).isPresent()
                  ? link.field("subject")
                  : links.node();
          try {
            store.adopt(
                new Draft(
                    link.finding(),
                    subject,
                    Phrases.orNull(link.field("kind")),
                    Phrases.orNull(link.field("severity")),
                    link.description().replaceFirst("^\\[stale] ", ""),
                    "Read from DataHub. The whole text is at "
                        + MarkdownText.escape(link.url().replaceFirst("\\?.*", "")),
                    link.fields("evidence"),
                    List.of(),
                    link.field("author")),
                link.fields("meaning"));
            adopted++;
          } catch (UsageException e) {
            notes.add("A finding on " + links.node() + " was not read in: " + e.getMessage());
          }
        }
      }
    }
    return adopted;
  }
}
