package grainline.core;

/** Who answers for a node. {@code contact} is "" if unknown; {@code source} says who says so. */
public record Owner(String name, String contact, String source) {}
