package dev.tidemark.engine.internal.parquet;

import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.internal.storage.RandomAccessInput;
import dev.tidemark.engine.internal.vector.Batch;
import dev.tidemark.engine.internal.vector.Casts;
import dev.tidemark.engine.internal.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.jspecify.annotations.Nullable;

/** Reads some ranges of one row group's rows. A batch never spans two. */
final class RowCursor {
  private final Schema wanted;
  private final List<Optional<Node>> stored;
  private final RowGroupReader reader;
  private final Iterator<RowRange> ranges;
  private long position;
  private long endOfRange;

  /** The ranges are ascending, and count from the group's first row. */
  RowCursor(
      RandomAccessInput file,
      FileLayout layout,
      BlockMetaData rowGroup,
      Schema wanted,
      List<RowRange> ranges)
      throws IOException {
    this.wanted = wanted;
    this.ranges = ranges.iterator();
    stored = wanted.names().stream().map(layout::find).toList();
    long rows = ranges.stream().mapToLong(range -> range.to() - range.from()).sum();
    reader =
        new RowGroupReader(
            file, rowGroup, stored.stream().flatMap(Optional::stream).toList(), rows);
  }

  @Nullable Batch next() throws IOException {
    while (position == endOfRange) {
      if (!ranges.hasNext()) {
        return null;
      }
      RowRange range = ranges.next();
      if (range.from() < position) {
        throw new IOException("its page index is out of order");
      }
      reader.skip(range.from() - position);
      position = range.from();
      endOfRange = range.to();
    }
    int rows = (int) Math.min(endOfRange - position, reader.rowsPerBatch());
    position += rows;
    List<Vector> columns = new ArrayList<>(wanted.size());
    for (int i = 0; i < wanted.size(); i++) {
      Field field = wanted.field(i);
      columns.add(
          stored.get(i).isPresent()
              ? Casts.castStored(reader.read(stored.get(i).get(), rows), field)
              : Vector.ofNulls(field.type(), rows));
    }
    return new Batch(wanted, columns, rows);
  }
}
