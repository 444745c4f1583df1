package dev.tidemark.it.benchmark;

import static dev.tidemark.it.benchmark.Contestant.HUDI;
import static dev.tidemark.it.benchmark.Contestant.LIMIT;
import static dev.tidemark.it.benchmark.Contestant.TIDEMARK;

import java.util.List;
import java.util.Optional;

/** A bound on the ratio between one of Tidemark's measurements and another measurement. */
record Goal(Kind kind, double bound, Work otherWork, Contestant other) {
  static final Goal TABLE_SIZE = new Goal(Kind.SIZE, 1.1, Work.BULK_INSERT, HUDI);

  /** What is divided by what. */
  enum Kind {
    SPEED("Hudi's speed"),
    TIME("the limit's time"),
    TIME_PER_ROW("the time per row above"),
    TIME_PER_COMMIT("the time above"),
    SIZE("Hudi's size");

    final String unit;

    Kind(String unit) {
      this.unit = unit;
    }
  }

  /** The required goal and then the aim, as far as the work has them. */
  static List<Goal> of(Work work) {
    return switch (work) {
      case BULK_INSERT -> List.of(faster(work, 5), nearLimit(work, 1.5));
      case UPSERT_COW -> List.of(faster(work, 6), faster(work, 12));
      case UPSERT_MOR -> List.of(faster(work, 10), faster(work, 30));
      case UPSERT_SMALL -> List.of(faster(work, 15), faster(work, 100));
      case COMPACTION -> List.of(faster(work, 5), faster(work, 10));
      case SCAN, SCAN_WITH_LOGS -> List.of(faster(work, 1), faster(work, 3));
      case COLD_BULK_INSERT -> List.of(faster(work, 3));
      case COLD_UPSERT_COW -> List.of(faster(work, 3.5));
      case COLD_UPSERT_MOR -> List.of(faster(work, 5));
      case SYNC_TEN_NEW -> List.of(faster(work, 10), faster(work, 20));
      case SYNC_NOTHING_NEW -> List.of(faster(work, 2.5), faster(work, 5));
      case SYNC_FIRST -> List.of(nearLimit(work, 1.2), nearLimit(work, 1));
      case GROWN_BULK_INSERT -> List.of(flat(Kind.TIME_PER_ROW, Work.BASE_BULK_INSERT));
      case GROWN_UPSERT -> List.of(flat(Kind.TIME_PER_ROW, Work.BASE_UPSERT));
      case LATE_COMMIT -> List.of(flat(Kind.TIME_PER_COMMIT, Work.EARLY_COMMIT));
      case BASE_BULK_INSERT, BASE_UPSERT, EARLY_COMMIT -> List.of();
    };
  }

  /** What is required of the Spark connector. */
  static Optional<Goal> ofConnector(Work work) {
    return switch (work) {
      case BULK_INSERT, UPSERT_COW, UPSERT_MOR -> Optional.of(faster(work, 3));
      case SCAN, SCAN_WITH_LOGS -> Optional.of(faster(work, 1));
      default -> Optional.empty();
    };
  }

  static Goal faster(Work work, double times) {
    return new Goal(Kind.SPEED, times, work.ofPeers(), HUDI);
  }

  private static Goal nearLimit(Work work, double times) {
    return new Goal(Kind.TIME, times, work, LIMIT);
  }

  private static Goal flat(Kind kind, Work smaller) {
    return new Goal(kind, 1.3, smaller, TIDEMARK);
  }

  /** Empty if the other side has not been measured. */
  Optional<Double> ratio(Measurement ours, Results results) {
    return results
        .find(otherWork, other)
        .map(
            theirs ->
                switch (kind) {
                  case SPEED -> theirs.seconds() / ours.seconds();
                  case TIME, TIME_PER_COMMIT -> ours.seconds() / theirs.seconds();
                  case TIME_PER_ROW ->
                      (ours.seconds() / ours.size()) / (theirs.seconds() / theirs.size());
                  case SIZE -> ours.bytesWritten() / theirs.bytesWritten();
                });
  }

  boolean isFloor() {
    return kind == Kind.SPEED;
  }

  boolean isMetBy(double ratio) {
    return isFloor() ? ratio >= bound : ratio <= bound;
  }
}
