package dev.tidemark.ingest.internal.source;

import dev.tidemark.engine.HudiTable;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.internal.schema.ColumnPath;
import java.util.List;

/**
 * The columns that identify a table's rows.
 *
 * @param roots the top-level columns that are or hold them
 */
public record KeyColumns(List<ColumnPath> paths, Schema roots) {
  public static KeyColumns of(HudiTable table) {
    Schema schema = table.schema();
    List<ColumnPath> paths =
        table.info().keyFields().stream()
            .map(name -> ColumnPath.resolve(schema, name, "key"))
            .toList();
    return new KeyColumns(
        paths, schema.select(paths.stream().map(ColumnPath::root).distinct().toList()));
  }
}
