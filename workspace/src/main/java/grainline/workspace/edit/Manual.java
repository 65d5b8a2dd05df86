package grainline.workspace.edit;

import grainline.core.Location;

/** Something that a patch leaves to a person, and why. */
public record Manual(Manual.Kind kind, String file, int line, String reason) {
  /** What has to be done. */
  public enum Kind {
    /** Edit SQL, or the template that builds it. */
    SQL,
    /** Edit a setting, a test or other YAML. */
    PROPERTIES,
    /** Bring a table that keeps its rows up to date. */
    MIGRATION,
    /** Look at a reader whose text is not edited here: a dashboard, a job or code. */
    OUTSIDE,
    /** Decide on a fix that changes results, and name its rule. */
    OPT_IN,
    /** Read what {@code check} or {@code sql} finds in the patch, which was not meant. */
    UNVERIFIED
  }

  public static Manual at(Location at, Kind kind, String reason) {
    return new Manual(kind, at.file(), at.line(), reason);
  }
}
