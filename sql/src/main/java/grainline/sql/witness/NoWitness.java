package grainline.sql.witness;

/** Says why no rows were found. That proves nothing about the finding. */
public final class NoWitness extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NoWitness(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
