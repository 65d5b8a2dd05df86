package grainline.workspace.generated;

/** What may be generated about something. */
public enum Aspect {
  /** Whether a column is a measure or a dimension. */
  ROLE,
  /** A column's business name. */
  LABEL,
  /** What a model or a symbol is for, in one sentence. */
  SUMMARY,
  /** What a domain is called. */
  TITLE
}
