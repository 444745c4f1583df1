package dev.tidemark.engine.internal.scan;

import dev.tidemark.engine.data.ColumnBatch;
import dev.tidemark.engine.data.RowSource;
import dev.tidemark.engine.internal.vector.Batches;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Batches as a part of a write's input, in which a row's position is its number. */
public record CountedPart(String name, long weight, Supplier<Batches> rows)
    implements RowSource.Part {
  @Override
  public RowSource.Reader open() {
    Batches batches = rows.get();
    return new RowSource.Reader() {
      private long before;
      private long read;
      private boolean ended;

      @Override
      public @Nullable ColumnBatch next() {
        ColumnBatch batch = batches.next();
        ended = batch == null;
        before = read;
        read += batch == null ? 0 : batch.size();
        return batch;
      }

      @Override
      public String position(int row) {
        return "row " + (before + row + 1);
      }

      @Override
      public double progress() {
        return ended ? 1 : 0;
      }

      @Override
      public void close() {
        batches.close();
      }
    };
  }
}
