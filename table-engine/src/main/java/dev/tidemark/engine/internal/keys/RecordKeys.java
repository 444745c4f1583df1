package dev.tidemark.engine.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.engine.data.DataType;
import dev.tidemark.engine.internal.schema.ColumnPath;
import dev.tidemark.engine.internal.vector.Batch;
import dev.tidemark.engine.internal.vector.BytesVector;
import dev.tidemark.engine.internal.vector.TextBuffer;
import dev.tidemark.engine.internal.vector.Vector;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Makes each row's {@code _hoodie_record_key}.
 *
 * @param columns none if keys are generated as rows are written
 * @param labelled whether keys read {@code a:1,b:2} rather than just the one value
 */
public record RecordKeys(List<ColumnPath> columns, boolean labelled) implements Serializable {
  static final byte[] NULL = "__null__".getBytes(UTF_8);
  static final byte[] EMPTY = "__empty__".getBytes(UTF_8);

  public RecordKeys {
    columns = List.copyOf(columns);
  }

  public boolean areGenerated() {
    return columns.isEmpty();
  }

  /** The top-level string column whose values are the keys as they stand, if there is one. */
  public Optional<String> verbatimColumn() {
    return columns.stream()
        .filter(c -> !labelled && c.segments().size() == 1 && c.type() == DataType.Primitive.STRING)
        .map(ColumnPath::root)
        .findFirst();
  }

  /**
   * The keys of a batch.
   *
   * @throws BadValueException if all of a row's key columns are null or empty
   */
  public BytesVector of(Batch batch) {
    Vector[] values = columns.stream().map(column -> column.in(batch)).toArray(Vector[]::new);
    requireValues(values, batch.size());
    if (verbatimColumn().isPresent()) {
      return (BytesVector) values[0];
    }
    byte[][] labels = new byte[values.length][];
    Arrays.setAll(
        labels,
        i -> (labelled ? (i == 0 ? "" : ",") + columns.get(i).name() + ":" : "").getBytes(UTF_8));
    BytesVector keys = BytesVector.ofStrings(batch.size());
    TextBuffer key = new TextBuffer();
    for (int row = 0; row < batch.size(); row++) {
      for (int i = 0; i < values.length; i++) {
        key.append(labels[i]);
        if (ValueText.isNullOrEmpty(values[i], row)) {
          key.append(values[i].isNull(row) ? NULL : EMPTY);
        } else {
          ValueText.append(values[i], row, key);
        }
      }
      key.moveTo(keys);
    }
    return keys;
  }

  private void requireValues(Vector[] values, int rows) {
    for (int row = 0; row < rows; row++) {
      requireValue(values, row);
    }
  }

  private void requireValue(Vector[] values, int row) {
    for (Vector column : values) {
      if (!ValueText.isNullOrEmpty(column, row)) {
        return;
      }
    }
    throw new BadValueException(
        row,
        columns.stream().map(ColumnPath::name).collect(Collectors.joining(",")),
        values.length == 1
            ? "the key is null or empty. Every row needs one"
            : "every part of the key is null or empty. At least one needs a value");
  }
}
