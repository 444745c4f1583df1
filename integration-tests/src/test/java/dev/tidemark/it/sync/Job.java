package dev.tidemark.it.sync;

import dev.tidemark.engine.HudiTable;
import dev.tidemark.sync.CatalogSync;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;

/**
 * Someone's program that syncs once. Its arguments are {@code library} or {@code hook}, the table,
 * the metastore and the database.
 */
final class Job {
  private Job() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    if (args[0].equals("library")) {
      try (CatalogSync sync = CatalogSync.to(args[2]).withDatabase(args[3])) {
        sync.run(HudiTable.open(args[1])).get(0).failure().ifPresent(Job::fail);
      }
      return;
    }
    Properties options = new Properties();
    options.put("hoodie.datasource.meta.sync.base.path", args[1]);
    options.put("hoodie.datasource.hive_sync.metastore.uris", args[2]);
    options.put("hoodie.datasource.hive_sync.database", args[3]);
    Class<?> tool = Class.forName("dev.tidemark.hook.MetastoreSyncTool");
    tool.getMethod("syncHoodieTable")
        .invoke(
            tool.getConstructor(Properties.class, Configuration.class)
                .newInstance(options, new Configuration()));
  }

  private static void fail(RuntimeException failure) {
    throw failure;
  }
}
