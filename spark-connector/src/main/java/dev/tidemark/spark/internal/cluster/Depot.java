package dev.tidemark.spark.internal.cluster;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.storage.StorageLevel;

/**
 * Parcels that the executors keep, and that Spark makes again if one is lost.
 *
 * @param sizes the bytes at each address
 */
record Depot(JavaPairRDD<String, byte[][]> parcels, Map<Address, Long> sizes)
    implements AutoCloseable {
  /** Runs the job that makes them. */
  static Depot fill(JavaPairRDD<String, byte[][]> parcels) {
    Depot depot = new Depot(parcels.persist(StorageLevel.MEMORY_AND_DISK()), new HashMap<>());
    try {
      if (parcels.getNumPartitions() > 0) {
        Jobs.run(
                () ->
                    parcels
                        .mapValues(parts -> Stream.of(parts).mapToLong(part -> part.length).sum())
                        .reduceByKeyLocally(Long::sum))
            .forEach((key, bytes) -> depot.sizes.put(Address.parse(key), bytes));
      }
    } catch (RuntimeException e) {
      depot.close();
      throw e;
    }
    return depot;
  }

  long bytesAt(Address address) {
    return sizes.getOrDefault(address, 0L);
  }

  Stream<Address> addresses(Address.Cargo cargo) {
    return sizes.keySet().stream()
        .filter(address -> address.cargo() == cargo)
        .sorted(Comparator.comparing(Address::key));
  }

  @Override
  public void close() {
    parcels.unpersist(/* blocking= */ false);
  }
}
