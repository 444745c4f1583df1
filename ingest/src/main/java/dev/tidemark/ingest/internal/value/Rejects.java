package dev.tidemark.ingest.internal.value;

/** Takes the records that are left out of a batch, on any thread. */
@FunctionalInterface
public interface Rejects {
  /**
   * Sets a record aside.
   *
   * @param reason the message that would have stopped the run, which begins with the position
   * @param record as the source holds it; empty for a whole file
   */
  void add(String reason, byte[] record);
}
