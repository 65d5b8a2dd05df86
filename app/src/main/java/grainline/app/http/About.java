package grainline.app.http;

import grainline.app.live.Live;
import java.util.List;

/**
 * What the page needs to know of its server. {@code model} says whether `ask` has one, and {@code
 * warehouse} whether one is set up.
 */
record About(
    String workspace,
    String version,
    List<Scope> scopes,
    boolean model,
    boolean warehouse,
    Live.Health health) {}
