package dev.tidemark.ingest.internal.source;

import dev.tidemark.engine.data.RowSource;
import dev.tidemark.engine.data.Schema;
import java.util.List;
import java.util.Optional;

/** Rows whose columns are known before they are read. A part may lack some. */
public record KnownRows(Schema columns, List<RowSource.Part> parts) implements RowSource {
  @Override
  public Optional<Schema> schema() {
    return Optional.of(columns);
  }
}
