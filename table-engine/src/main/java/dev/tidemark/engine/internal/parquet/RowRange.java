package dev.tidemark.engine.internal.parquet;

/** The rows {@code from} up to {@code to}. */
public record RowRange(long from, long to) {
  public RowRange {
    if (from < 0 || to < from) {
      throw new IllegalArgumentException("there are no rows from " + from + " to " + to);
    }
  }
}
