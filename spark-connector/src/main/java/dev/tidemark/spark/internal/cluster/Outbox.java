package dev.tidemark.spark.internal.cluster;

import dev.tidemark.engine.internal.spill.SortedRuns;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import scala.Tuple2;

/** What a task hands on. Parcels stay in its spill until Spark asks for them. */
final class Outbox {
  private final List<Supplier<Tuple2<String, byte[][]>>> parcels = new ArrayList<>();

  void add(Address address, SortedRuns rows, int sender) {
    String key = address.key();
    rows.parcels(sender)
        .forEach(parcel -> parcels.add(() -> new Tuple2<>(key, parcel.get().toBytes())));
  }

  /** For an address that is a message by itself. */
  void add(Address address) {
    parcels.add(() -> new Tuple2<>(address.key(), new byte[0][]));
  }

  Iterator<Tuple2<String, byte[][]>> iterator() {
    return parcels.stream().map(Supplier::get).iterator();
  }
}
