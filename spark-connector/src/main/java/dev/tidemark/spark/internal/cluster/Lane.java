package dev.tidemark.spark.internal.cluster;

import dev.tidemark.engine.internal.slices.FileSlice;
import dev.tidemark.engine.internal.stage.Destination;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/**
 * One of the engine's tasks before it has its rows. A Spark task runs several.
 *
 * @param needBaseFile the file ids of slices whose changes cannot go to a log
 * @param bytes roughly how much it reads
 */
record Lane(
    int number,
    Kind kind,
    Destination destination,
    List<FileSlice> slices,
    Set<String> needBaseFile,
    long bytes)
    implements Serializable {
  /** The inbox of staged rows. Each slice has two more. */
  static final int ROWS = 0;

  /** What it does with its rows. */
  enum Kind {
    LOOK_UP,
    /** Writes what lookups have found. */
    APPLY,
    LOOK_UP_AND_WRITE
  }

  static int editsOf(int slice) {
    return 1 + 2 * slice;
  }

  static int additionsOf(int slice) {
    return 2 + 2 * slice;
  }
}
