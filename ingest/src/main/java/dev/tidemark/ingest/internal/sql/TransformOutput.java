package dev.tidemark.ingest.internal.sql;

import dev.tidemark.engine.data.DataType;
import dev.tidemark.engine.data.DataType.Primitive;
import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.data.RowSource;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.internal.scan.CountedPart;
import dev.tidemark.engine.internal.schema.MetaColumns;
import dev.tidemark.engine.internal.vector.Batches;
import dev.tidemark.engine.internal.vector.Casts;
import dev.tidemark.ingest.internal.source.KnownRows;
import dev.tidemark.ingest.internal.value.Names;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Makes the input of a write from a transform's result: names and types that suit the table, and
 * one column that marks the deletes.
 *
 * @param declared the columns of the query as the user wrote it
 * @param sourceTypes those of the source's columns, by name
 */
record TransformOutput(
    Database database,
    List<ResultColumn> declared,
    Optional<Schema> table,
    Map<String, DataType> sourceTypes) {

  /** {@code columns} are those of {@code query}: the declared ones, and any carried marks. */
  RowSource of(String query, List<ResultColumn> columns) throws SQLException {
    String result = ResultColumn.numbered(query, columns);
    List<Field> fields = new ArrayList<>();
    List<String> values = new ArrayList<>();
    List<String> marks = new ArrayList<>();
    Iterator<ResultColumn> own = declared.iterator();
    for (ResultColumn column : columns) {
      boolean carried =
          columns.size() > declared.size() && column.name().startsWith(DeleteCarrier.MARK);
      ResultColumn named = carried ? column : own.next();
      if (carried || named.name().equalsIgnoreCase(MetaColumns.IS_DELETED)) {
        marks.add("CAST(" + column.alias() + " AS BOOLEAN) IS TRUE");
      } else if (!MetaColumns.contains(named.name())) {
        Optional<Field> field = fieldOf(named, column.alias(), result);
        field.ifPresent(fields::add);
        field.ifPresent(kept -> values.add(column.alias()));
      }
    }
    if (!marks.isEmpty()) {
      fields.add(Field.optional(MetaColumns.IS_DELETED, Primitive.BOOLEAN));
      values.add(String.join(" OR ", marks));
    }
    Schema schema = Schema.of(fields);
    String packed = Results.query(schema, values, result);
    Supplier<Batches> rows =
        () -> new Results(database, packed, schema, e -> SqlErrors.failed(Transform.SUBJECT, e));
    return new KnownRows(schema, List.of(new CountedPart("The transform's result", 1, rows)));
  }

  /** DuckDB calls a bare NULL an integer, and so nulls alone say nothing of a column's type. */
  private Optional<Field> fieldOf(ResultColumn column, String alias, String result)
      throws SQLException {
    String name = Names.normalize(column.name());
    DataType type = Fitting.toSource(column.type(), sourceTypes.getOrDefault(name, column.type()));
    Optional<DataType> stored = table.flatMap(schema -> schema.find(name)).map(Field::type);
    if (stored.isEmpty()) {
      boolean untyped =
          table.isPresent()
              && type == Primitive.INT
              && !sourceTypes.containsKey(name)
              && isAllNull(alias, result);
      return untyped ? Optional.empty() : Optional.of(Field.optional(name, type));
    }
    DataType fitted = Fitting.toTable(column.type(), stored.get());
    boolean untyped = !Casts.fits(fitted, stored.get()) && isAllNull(alias, result);
    return Optional.of(Field.optional(name, untyped ? stored.get() : fitted));
  }

  private boolean isAllNull(String column, String result) throws SQLException {
    return Boolean.parseBoolean(database.value("SELECT count(" + column + ") = 0 FROM " + result));
  }
}
