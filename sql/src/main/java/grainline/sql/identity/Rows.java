package grainline.sql.identity;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What the rows of one operator are presumed to stand for. */
record Rows(List<Value> key, Set<Premise> premises) {
  Rows(List<Value> key) {
    this(key, Set.of());
  }

  Rows withKey(List<Value> other) {
    return new Rows(other, premises);
  }

  Rows presuming(Collection<Premise> more) {
    Set<Premise> all = new LinkedHashSet<>(premises);
    all.addAll(more);
    return new Rows(key, all);
  }

  Rows presuming(Premise.Kind kind, String subject) {
    return presuming(List.of(new Premise(kind, subject)));
  }

  /** Whether a part of the key is a row that no column identifies. */
  boolean isVague() {
    return key.stream().anyMatch(part -> part.is(Value.Kind.ROW));
  }
}
