package grainline.workspace.search;

import grainline.graph.store.ColumnRuns;
import java.util.Arrays;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** A weight for each of many keys. It never changes. */
final class Weights {
  static final Weights NONE = new Weights(new long[0], new double[0]);

  private final long[] keys;
  private final double[] weights;

  private Weights(long[] keys, double[] weights) {
    this.keys = keys;
    this.weights = weights;
  }

  /** The keys must ascend. */
  static Weights of(long[] keys, double weight) {
    double[] weights = new double[keys.length];
    Arrays.fill(weights, weight);
    return new Weights(keys, weights);
  }

  static Weights of(Map<Long, Double> values, DoubleUnaryOperator weigh) {
    long[] keys = new long[values.size()];
    int count = 0;
    for (long key : values.keySet()) {
      keys[count++] = key;
    }
    Arrays.sort(keys);
    double[] weights = new double[count];
    for (int i = 0; i < count; i++) {
      weights[i] = weigh.applyAsDouble(values.getOrDefault(keys[i], 0.0));
    }
    return new Weights(keys, weights);
  }

  int size() {
    return keys.length;
  }

  long key(int index) {
    return keys[index];
  }

  /** A key's weight, or 0. */
  double get(long key) {
    int at = Arrays.binarySearch(keys, key);
    return at < 0 ? 0 : weights[at];
  }

  /** The keys of both, each with its greater weight. */
  Weights or(Weights other) {
    return or(other, Math::max);
  }

  /** The keys of both. {@code both} weighs those that they share. */
  Weights or(Weights other, DoubleBinaryOperator both) {
    if (size() == 0 || other.size() == 0) {
      return size() == 0 ? other : this;
    }
    long[] merged = new long[size() + other.size()];
    double[] weighed = new double[merged.length];
    int count = 0;
    for (int i = 0, j = 0; i < size() || j < other.size(); count++) {
      int order = i == size() ? 1 : j == other.size() ? -1 : Long.compare(keys[i], other.keys[j]);
      merged[count] = order <= 0 ? keys[i] : other.keys[j];
      weighed[count] =
          order < 0
              ? weights[i++]
              : order > 0
                  ? other.weights[j++]
                  : both.applyAsDouble(weights[i++], other.weights[j++]);
    }
    return new Weights(Arrays.copyOf(merged, count), Arrays.copyOf(weighed, count));
  }

  /** The same keys, all with one weight. */
  Weights each(double weight) {
    return of(keys, weight);
  }

  Weights within(ColumnRuns columns) {
    return within(of(columns.among(keys), 0));
  }

  /** Those of its keys that the other has too. */
  Weights within(Weights other) {
    long[] shared = new long[Math.min(size(), other.size())];
    double[] weighed = new double[shared.length];
    int count = 0;
    for (int i = 0, j = 0; i < size() && j < other.size(); ) {
      if (keys[i] == other.keys[j]) {
        shared[count] = keys[i];
        weighed[count++] = weights[i];
      }
      if (keys[i] <= other.keys[j]) {
        i++;
      } else {
        j++;
      }
    }
    return new Weights(Arrays.copyOf(shared, count), Arrays.copyOf(weighed, count));
  }
}
