package grainline.workspace.rowdiff;

import grainline.core.Phrases;
import grainline.warehouse.profile.Personal;
import grainline.warehouse.query.Rows;
import grainline.workspace.warehouse.Masking;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hides in sample rows all that either revision makes personal.
 *
 * @param personal the columns that are hidden whole
 * @param maskings what {@code query} would hide of each revision's columns
 */
record SampleMask(List<String> columns, Set<String> personal, List<Masking> maskings) {
  private static final int LONGEST_VALUE = 200;

  /** Whether all of these values of the first column would be shown as they are. */
  boolean shows(List<@Nullable Object> values) {
    for (Object value : values) {
      List<@Nullable Object> row = new ArrayList<>(Collections.nCopies(columns.size(), ""));
      row.set(0, value);
      if (!Objects.equals(value, masked(row).getFirst())) {
        return false;
      }
    }
    return true;
  }

  RowDiff.Samples apply(List<RowDiff.Sample> samples) {
    return new RowDiff.Samples(
        columns,
        samples.stream()
            .map(sample -> new RowDiff.Sample(sample.kind(), masked(sample.values())))
            .toList());
  }

  private List<@Nullable Object> masked(List<@Nullable Object> values) {
    List<@Nullable Object> row = new ArrayList<>(values);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    rows.add(row);
    maskings.forEach(masking -> masking.mask(new Rows(columns, rows, null)));
    for (int i = 0; i < row.size(); i++) {
      if (personal.contains(columns.get(i))) {
        row.set(i, Personal.MASK);
      } else if (row.get(i) instanceof String text && text.length() > LONGEST_VALUE) {
        row.set(i, Phrases.brief(text, LONGEST_VALUE));
      }
    }
    return row;
  }
}
