package dev.tidemark.spark;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.engine.error.TidemarkException;
import dev.tidemark.engine.internal.config.Option;
import dev.tidemark.engine.internal.storage.Location;
import dev.tidemark.spark.internal.job.Settings;
import dev.tidemark.spark.internal.table.PathTable;
import dev.tidemark.spark.internal.write.PathSave;
import java.io.IOException;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The data source {@code tidemark}, for DataFrames and streams by path. Only Spark calls it. */
public final class TidemarkSource
    implements TableProvider, DataSourceRegister, CreatableRelationProvider {
  /** Where Spark puts the columns of {@code partitionBy}, as JSON. */
  private static final String PARTITION_COLUMNS = "__partition_columns";

  @Override
  public String shortName() {
    return "tidemark";
  }

  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  /** The table has the columns, and loading it here would load it twice. */
  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return new StructType();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return new PathTable(locate(options), Settings.ofSession().with(options), schema);
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context,
      SaveMode mode,
      scala.collection.immutable.Map<String, String> given,
      Dataset<Row> rows) {
    Map<String, String> options =
        Settings.mapOf(
            given instanceof CaseInsensitiveMap<String> folded ? folded.originalMap() : given);
    Settings settings = Settings.ofSession().with(partitionBy(options)).with(options);
    new PathSave(locate(options), settings, rows).run(mode);
    return new BaseRelation() {
      @Override
      public SQLContext sqlContext() {
        return context;
      }

      @Override
      public StructType schema() {
        return rows.schema();
      }
    };
  }

  /** Old jobs end the path with a star for each level of folders. */
  private static Location locate(Map<String, String> options) {
    String path = new CaseInsensitiveStringMap(options).get("path");
    if (path == null) {
      throw TidemarkException.badInput(
          "Name one table's folder, as in load(PATH) or save(PATH). For table names, use dev.tidemark.spark.TidemarkCatalog.");
    }
    return Settings.locate(path.replaceFirst("(/\\*)+/?$", ""));
  }

  private static Map<String, String> partitionBy(Map<String, String> options) {
    try {
      String[] columns =
          new ObjectMapper()
              .readValue(options.getOrDefault(PARTITION_COLUMNS, "[]"), String[].class);
      return columns.length == 0
          ? Map.of()
          : Map.of(Option.PARTITION_BY.key(), String.join(",", columns));
    } catch (IOException e) {
      throw TidemarkException.failed("Cannot read the columns of partitionBy", e);
    }
  }
}
