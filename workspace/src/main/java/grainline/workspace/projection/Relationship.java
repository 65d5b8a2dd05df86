package grainline.workspace.projection;

import java.util.Map;

/** An edge of the property graph. It reads as a sentence: a model READS a source. */
public record Relationship(String from, String type, String to, Map<String, Object> properties) {}
