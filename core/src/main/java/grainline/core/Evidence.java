package grainline.core;

/** Where a fact was read and how strong it is. */
public record Evidence(Location location, Strength strength) {}
