package grainline.diff;

import grainline.graph.Node;
import grainline.graph.NodeType;

/** The order in which what a change reaches is told: what people look at comes first. */
public enum Prominence {
  /** A dashboard, an ML model or anything else that data ends in. */
  END("Exposures"),
  CHART("Charts"),
  METRIC("Metrics and semantic models"),
  TABLE("Models and tables, nearest first"),
  JOB("Jobs"),
  CODE("Code, nearest first"),
  /** The workings of a BI tool, of which there are thousands. */
  FIELD("BI fields and explores");

  private final String heading;

  Prominence(String heading) {
    this.heading = heading;
  }

  public String heading() {
    return heading;
  }

  public static Prominence of(Node node) {
    return of(node.type(), node.isField());
  }

  public static Prominence of(NodeType type, boolean field) {
    return switch (type) {
      case DATASET, FIELD, EXPLORE, JOIN -> FIELD;
      case CHART -> CHART;
      case JOB, DAG -> JOB;
      case METRIC, SEMANTIC_MODEL -> field ? FIELD : METRIC;
      default -> type.isRelation() ? TABLE : END;
    };
  }
}
