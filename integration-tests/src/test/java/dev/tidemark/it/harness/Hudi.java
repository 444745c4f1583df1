package dev.tidemark.it.harness;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The releases of Apache Hudi that judge our tables. */
public enum Hudi {
  V0_15("0.15.0"),
  V1_0("1.0.2"),
  V1_1("1.1.1");

  private static final Map<Hudi, SparkProcess> RUNNING = new ConcurrentHashMap<>();

  private final String version;

  Hudi(String version) {
    this.version = version;
  }

  /** The JVM that all tests share, started on first use. Give catalog tables unique names. */
  public Spark spark() {
    return RUNNING.computeIfAbsent(this, release -> new SparkProcess(release, List.of())).spark();
  }

  /** Runs a check on all releases at once, and reports each that fails. */
  public static void each(Consumer<Hudi> check) {
    each(Arrays.asList(values()), check);
  }

  public static void each(List<Hudi> releases, Consumer<Hudi> check) {
    var outcomes = releases.stream().map(release -> release.begin(check)).toList();
    List<AssertionError> failures =
        outcomes.stream().map(CompletableFuture::join).filter(Objects::nonNull).toList();
    if (!failures.isEmpty()) {
      failures.stream().skip(1).forEach(failures.get(0)::addSuppressed);
      throw failures.get(0);
    }
  }

  private CompletableFuture<AssertionError> begin(Consumer<Hudi> check) {
    return CompletableFuture.runAsync(() -> check.accept(this), task -> new Thread(task).start())
        .handle((done, failure) -> failure == null ? null : blame(failure.getCause()));
  }

  private AssertionError blame(Throwable failure) {
    return new AssertionError("Hudi " + this + ": " + failure, failure);
  }

  @Override
  public String toString() {
    return version;
  }
}
