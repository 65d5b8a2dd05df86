package grainline.agent.investigate;

import java.util.List;

/**
 * A proposed edit of one model. It is never applied.
 *
 * @param model the id of the model that it fixes
 * @param diff a unified diff, for {@code git apply} in the workspace
 * @param verified what {@code check} found with it in place
 */
public record Patch(String model, String file, String diff, String verified, List<String> owners) {}
