package grainline.sql.plan;

import grainline.sql.type.DataType;

/** A column of a plan. Its id is unique in the query. */
public record Column(int id, String name, DataType type) {
  @Override
  public boolean equals(Object other) {
    return other instanceof Column column && column.id == id;
  }

  @Override
  public int hashCode() {
    return id;
  }
}
