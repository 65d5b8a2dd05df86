package grainline.workspace.index;

import grainline.compiler.config.CodeOwners;
import grainline.compiler.config.Roots;
import grainline.core.Diagnostic;
import grainline.core.Owner;
import grainline.io.snapshot.GitHead;
import grainline.io.snapshot.Root;
import grainline.io.store.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What the roots of a workspace hold beside their files.
 *
 * @param ownership the CODEOWNERS that lie outside the snapshot or in another root
 */
record RootState(List<RootState.Ownership> ownership, List<Diagnostic> problems) {
  /** {@code within} is the root's path in its repository. */
  record Ownership(String prefix, String within, String codeOwners, List<Owner> owners) {}

  /** {@code owned} says whether the owners that grainline.yml gives the roots count. */
  static RootState of(Path workspace, Roots roots, boolean owned) {
    try {
      Checkout own = new Checkout(workspace);
      List<Ownership> all =
          new ArrayList<>(List.of(new Ownership("", own.prefix(), own.outerOwners(), List.of())));
      for (Roots.Listed listed : roots.listed()) {
        Checkout checkout = new Checkout(listed.root().folder());
        String inside = Checkout.owners(listed.root().folder());
        all.add(
            new Ownership(
                listed.root().prefix(),
                inside.isEmpty() ? checkout.prefix() : "",
                inside.isEmpty() ? checkout.outerOwners() : inside,
                owned ? listed.owners() : List.of()));
      }
      return new RootState(all, roots.problems());
    } catch (IOException e) {
      throw new StoreException("Cannot read CODEOWNERS", e);
    }
  }

  /** Everything in it, as text. A record's own {@code toString} is slow to start. */
  String version() {
    StringBuilder text = new StringBuilder();
    for (Ownership root : ownership) {
      text.append(root.prefix()).append('\0').append(root.codeOwners()).append('\0');
    }
    for (Diagnostic problem : problems) {
      text.append(problem.message());
    }
    return text.toString();
  }

  CodeOwners codeOwners() {
    CodeOwners all =
        new CodeOwners(ownership.getFirst().codeOwners(), ownership.getFirst().within());
    for (Ownership root : ownership.subList(1, ownership.size())) {
      all.mount(root.prefix(), new CodeOwners(root.codeOwners(), root.within()), root.owners());
    }
    return all;
  }

  /** What each root has checked out, as {@code main@61af2424, looker master@0328154b}. */
  static String head(List<Root> roots) {
    List<String> heads = new ArrayList<>();
    for (Root root : roots) {
      String head = GitHead.of(root.folder());
      if (!head.isEmpty()) {
        heads.add(root.name().isEmpty() ? head : root.name() + " " + head);
      }
    }
    return String.join(", ", heads);
  }
}
