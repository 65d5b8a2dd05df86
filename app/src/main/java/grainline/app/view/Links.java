package grainline.app.view;

import grainline.documents.store.Link;
import grainline.documents.store.Uris;
import grainline.workspace.Context;
import grainline.workspace.library.DocumentSession;
import java.util.List;

/** Where each link of a document leads. */
public record Links(List<Links.Target> links) {
  /** A link's address as it is written, and the place or the file that it means, or "". */
  public record Target(String written, Link.State state, String to) {}

  static Links of(View.Named request, Context context) {
    return DocumentSession.ask(
        context,
        session ->
            new Links(
                session.library().linksFrom(Uris.document(session.require(request.name()))).stream()
                    .map(link -> new Target(link.written(), link.state(), link.to()))
                    .distinct()
                    .toList()));
  }
}
