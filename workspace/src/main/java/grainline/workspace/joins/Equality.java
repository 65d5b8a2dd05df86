package grainline.workspace.joins;

/** A column of the first table and one of the second, which a join equates. */
record Equality(String from, String to) {}
