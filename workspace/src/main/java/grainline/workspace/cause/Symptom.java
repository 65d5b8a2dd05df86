package grainline.workspace.cause;

/** What is wrong with the number, as the person who noticed it sees it. */
public enum Symptom {
  DOUBLED,
  HIGH,
  DROPPED,
  LOW,
  STALE,
  NULLS,
  WRONG
}
