package grainline.warehouse.profile;

import grainline.warehouse.catalog.StoredName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One table's profile at one time.
 *
 * @param takenAt an ISO-8601 instant
 * @param version the table's version in the catalog then
 * @param checksum a sum over its rows where the engine has a cheap one, or ""
 * @param rows the rows that were read
 * @param sampled those were only some of the table's rows, so it proves nothing about the rest
 */
public record TableProfile(
    String takenAt,
    String version,
    String checksum,
    long rows,
    boolean sampled,
    List<ColumnProfile> columns,
    List<TableProfile.KeyCheck> keys) {

  /**
   * An exact count for a set of columns.
   *
   * @param rows the rows with no null in them
   * @param distinct the different combinations among those
   */
  public record KeyCheck(List<String> columns, long rows, long distinct) {
    public long repeats() {
      return rows - distinct;
    }
  }

  /** The column of this name, in another letter case if need be. */
  public Optional<ColumnProfile> column(String name) {
    return StoredName.find(columns, ColumnProfile::name, name);
  }

  /** The count for these columns in any order, if one was made. */
  public Optional<KeyCheck> check(List<String> names) {
    Set<String> wanted =
        names.stream()
            .map(name -> column(name).map(ColumnProfile::name).orElse(name))
            .collect(Collectors.toSet());
    return keys.stream().filter(key -> Set.copyOf(key.columns()).equals(wanted)).findFirst();
  }

  /** Whether all rows were read and no two agree on the columns, nulls aside. */
  public boolean isUnique(List<String> names) {
    return !sampled && check(names).filter(key -> key.repeats() == 0 && key.rows() > 0).isPresent();
  }

  /** Whether nothing shows that the table has changed since an earlier profile. */
  public boolean isOfSameRows(TableProfile earlier) {
    if (!checksum.isEmpty() && !earlier.checksum.isEmpty()) {
      return checksum.equals(earlier.checksum) && columns.size() == earlier.columns.size();
    }
    return (!version.isEmpty() && version.equals(earlier.version))
        || (rows == earlier.rows && measured().equals(earlier.measured()));
  }

  private List<ColumnProfile> measured() {
    return columns.stream().map(ColumnProfile::measured).toList();
  }

  /** The day on which it was taken, in UTC. */
  public String day() {
    return takenAt.substring(0, 10);
  }

  /** This profile without the values of these columns, or any others that quote personal data. */
  public TableProfile withPersonal(Set<String> names) {
    List<ColumnProfile> kept =
        columns.stream()
            .map(
                column ->
                    names.contains(column.name())
                        ? column.asPersonal()
                        : column.withoutQuotedPersonal())
            .toList();
    return new TableProfile(takenAt, version, checksum, rows, sampled, kept, keys);
  }

  /** This profile, found to hold for a later version of the table too. */
  public TableProfile forVersion(String later) {
    return new TableProfile(takenAt, later, checksum, rows, sampled, columns, keys);
  }
}
