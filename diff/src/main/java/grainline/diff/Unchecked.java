package grainline.diff;

/** A part of a change that was not looked at. */
public record Unchecked(String file, String reason) {}
