package grainline.tools.check;

/** A part of a change that was not looked at. */
public record Unchecked(String file, String reason) {}
