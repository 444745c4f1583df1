package dev.tidemark.ingest.internal.sql;

import dev.tidemark.engine.data.DataType;
import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.data.RowSource;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.error.TidemarkException;
import dev.tidemark.engine.internal.schema.MetaColumns;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One query, applied to batch after batch by one thread. A delete is a row whose {@code
 * _hoodie_is_deleted} is true, both in a batch and in its result.
 */
public final class Transform implements AutoCloseable {
  static final String SOURCE = "source";
  static final String SUBJECT = "transform";

  private static final String MARKER = MetaColumns.IS_DELETED;
  // Quoted text and comments match first, and so keep what is in them.
  private static final Pattern HUDIS_NAME =
      Pattern.compile("('[^']*+'|\"[^\"]*+\"|--[^\n]*+|/\\*.*?\\*/)|<SRC>", Pattern.DOTALL);
  private static final Pattern MISSING_COLUMN =
      Pattern.compile("(?:Referenced column|does not have a column named|Column) \"([^\"]+)\"");

  /**
   * What is known beyond the batch.
   *
   * @param table the columns of the table that is written, if it exists
   * @param sourceKey the source's columns that are the same in a delete as in the row that it
   *     removes, as far as they are known
   */
  public record Context(Optional<Schema> table, Set<String> sourceKey) {}

  private final Database database;
  private final String sql;
  private final Syntax syntax;
  private final Feed feed;
  private final Map<String, DataType> seen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private Transform(Database database, String sql) throws SQLException {
    this.database = database;
    this.sql = sql;
    syntax = Syntax.parse(database, sql, SUBJECT);
    if (Syntax.find(syntax.tree(), "table_name", SOURCE).isEmpty()) {
      throw TidemarkException.badInput(
          "The transform must read the batch, which is named source, as in: SELECT * FROM source");
    }
    feed = Feed.register(database, "tidemark_batch");
    // Of two rows with one key the later may win, and more threads would mix them up.
    database.execute("SET threads = 1");
    database.execute("SET lock_configuration = true");
  }

  /** Refuses what is not one query of the source. Columns are checked against each batch. */
  public static Transform of(String sql) {
    String plain =
        HUDIS_NAME.matcher(sql).replaceAll(found -> found.group(1) == null ? SOURCE : "$1");
    Database database = Database.open();
    try {
      return new Transform(database, plain);
    } catch (SQLException e) {
      database.close();
      throw SqlErrors.failed(SUBJECT, e);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /**
   * Reads a batch, which must know its schema, once and in order. The result can be read until the
   * next call.
   */
  public RowSource apply(RowSource batch, Context context) {
    Schema source = batch.schema().orElseThrow();
    source.fields().forEach(field -> seen.put(field.name(), field.type()));
    try {
      feed.supply(new Feed.Input(source, columns -> batch, 0));
      database.execute("DROP TABLE IF EXISTS tidemark_rows");
      database.execute("CREATE TABLE tidemark_rows AS " + feed.query());
      boolean marked = source.indexOf(MARKER) >= 0;
      boolean deletes = marked && anyRow(MARKER);
      boolean onlyDeletes = deletes && !anyRow(MARKER + " IS NOT TRUE");
      List<ResultColumn> columns = bind(source, context, onlyDeletes);
      TransformOutput output = new TransformOutput(database, columns, context.table(), seen);
      return deletes ? withDeletes(output, context) : output.of(sql, columns);
    } catch (SQLException e) {
      feed.rethrowFailure();
      throw SqlErrors.failed(SUBJECT, e);
    }
  }

  @Override
  public void close() {
    database.close();
  }

  private boolean anyRow(String condition) throws SQLException {
    return Boolean.parseBoolean(
        database.value("SELECT EXISTS (FROM tidemark_rows WHERE " + condition + ")"));
  }

  /**
   * Defines the source and returns the query's columns. A batch need not have every column that the
   * source has, so one that the query misses is null if it is known from elsewhere.
   */
  private List<ResultColumn> bind(Schema source, Context context, boolean onlyDeletes)
      throws SQLException {
    Map<String, String> added = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    while (true) {
      StringBuilder view = new StringBuilder("CREATE OR REPLACE VIEW " + SOURCE + " AS SELECT *");
      // A source may leave the marker null, which NOT would not make true.
      if (source.indexOf(MARKER) >= 0) {
        view.append(" REPLACE (" + MARKER + " IS TRUE AS " + MARKER + ")");
      }
      added.forEach((name, value) -> view.append(", " + value + " AS " + SqlText.name(name)));
      database.execute(view + " FROM tidemark_rows");
      try {
        return ResultColumn.of(database, sql);
      } catch (SQLException e) {
        Matcher missing = MISSING_COLUMN.matcher(String.valueOf(e.getMessage()));
        Optional<String> value =
            missing.find() && source.indexOf(missing.group(1)) < 0
                ? absentValue(missing.group(1), context, onlyDeletes)
                : Optional.empty();
        if (value.isEmpty() || added.put(missing.group(1), value.get()) != null) {
          throw SqlErrors.invalid(SUBJECT, e, List.of(SOURCE));
        }
      }
    }
  }

  private Optional<String> absentValue(String column, Context context, boolean onlyDeletes) {
    if (column.equalsIgnoreCase(MARKER)) {
      return Optional.of("FALSE");
    }
    return Optional.ofNullable(seen.get(column))
        .or(() -> context.table().flatMap(table -> table.find(column)).map(Field::type))
        .map(type -> "CAST(NULL AS " + TypeNames.of(type) + ")")
        .or(() -> onlyDeletes ? Optional.of("NULL") : Optional.empty());
  }

  private RowSource withDeletes(TransformOutput output, Context context) throws SQLException {
    Optional<Syntax> carrying = DeleteCarrier.rewrite(syntax, context.sourceKey());
    if (carrying.isPresent()) {
      String rewritten = carrying.get().toSql(database);
      Optional<List<ResultColumn>> columns = columnsUnlessAggregated(rewritten);
      if (columns.isPresent()) {
        return output.of(rewritten, columns.get());
      }
    }
    if (!Syntax.columnsIn(syntax.tree()).contains(MARKER)) {
      throw TidemarkException.badInput(
          "The batch has deletes, which the transform would lose or turn into rows, since it groups, joins, sorts or limits. Select %1$s in it to pass them on, or leave them out with WHERE NOT %1$s."
              .formatted(MARKER));
    }
    return output.of(sql, ResultColumn.of(database, sql));
  }

  /** An aggregate does not bind with the carried mark beside it. */
  private Optional<List<ResultColumn>> columnsUnlessAggregated(String rewritten) {
    try {
      return Optional.of(ResultColumn.of(database, rewritten));
    } catch (SQLException e) {
      return Optional.empty();
    }
  }
}
