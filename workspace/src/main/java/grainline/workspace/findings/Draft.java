package grainline.workspace.findings;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A finding to save. What is null or empty stays as it is in an earlier finding with this id. */
public record Draft(
    String id,
    String subject,
    @Nullable String kind,
    @Nullable String severity,
    String title,
    @Nullable String body,
    List<String> evidence,
    List<String> builtOn,
    String author) {}
