package grainline.agent.investigate;

import grainline.agent.loop.Transcript;
import grainline.agent.model.Prompt;
import grainline.agent.model.Usage;
import grainline.workspace.findings.SavedFinding;
import grainline.workspace.lookup.Stamp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an investigation came to.
 *
 * @param finding the saved finding, or null if there is no conclusion
 * @param reason why there is none
 * @param reused whether an earlier finding answered it, with no model
 * @param inspected the ids of the entities that were looked at
 * @param prompt what would be sent first, if only that was asked for
 */
public record Conclusion(
    String question,
    @Nullable SavedFinding finding,
    @Nullable String reason,
    @Nullable Patch patch,
    boolean reused,
    List<String> inspected,
    List<Transcript.Step> steps,
    Usage usage,
    @Nullable List<Prompt.Part> prompt,
    List<String> notes,
    Stamp revision) {}
