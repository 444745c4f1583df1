package dev.tidemark.sync.contract;

import dev.tidemark.engine.HudiTable;
import dev.tidemark.engine.TableOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tables of many partitions, made far more quickly than by writing them. */
public final class LargeTables {
  private LargeTables() {}

  /**
   * A table of the cities c0, c1 and so on. A sync opens no data file, so empty ones with a
   * committed file's name will do.
   */
  public static HudiTable ofCities(Path folder, int partitions) throws IOException {
    HudiTable table =
        HudiTable.create(
            folder.toString(),
            CatalogFixture.CITIES,
            TableOptions.none().key("id").partitionBy("city"));
    table.upsert(CatalogFixture.rows("c0"));
    String file = Path.of(table.snapshot().files().get(0).path()).getFileName().toString();
    for (int i = 1; i < partitions; i++) {
      Path partition = Files.createDirectory(folder.resolve("city=c" + i));
      Files.createFile(partition.resolve(".hoodie_partition_metadata"));
      Files.createFile(partition.resolve(file));
    }
    return table;
  }
}
