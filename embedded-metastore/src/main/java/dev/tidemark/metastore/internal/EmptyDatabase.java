package dev.tidemark.metastore.internal;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hive.metastore.utils.MetastoreVersionInfo;
import org.datanucleus.PersistenceNucleusContext;
import org.datanucleus.api.jdo.JDOPersistenceManagerFactory;
import org.datanucleus.metadata.FileMetaData;
import org.datanucleus.metadata.PackageMetaData;
import org.datanucleus.store.schema.SchemaAwareStoreManager;

/**
 * A Derby database that holds the metastore's tables and no rows. The build makes it once, because
 * copying it takes a fraction of the time that creating the tables does.
 */
public final class EmptyDatabase {
  private static final String ARCHIVE = "empty-" + MetastoreVersionInfo.getVersion() + ".zip";

  private EmptyDatabase() {}

  /** Writes the archive into the folder of jars that the only argument names. */
  public static void main(String[] arguments) throws IOException, SQLException {
    Path lib = Path.of(arguments[0]);
    if (Files.exists(lib.resolve(ARCHIVE))) {
      return;
    }
    Path work = Files.createTempDirectory(lib.getParent(), "empty-database");
    Path database = work.resolve("db");
    Derby.startQuietly();
    createTables(database);
    Derby.shutDown(database);
    Path archive = work.resolve(ARCHIVE);
    try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", "true"))) {
      copy(database, zip.getPath("/"));
    }
    Files.move(archive, lib.resolve(ARCHIVE), ATOMIC_MOVE);
    FileUtil.fullyDelete(work.toFile());
  }

  /** The database appears whole or not at all, even if the process is killed. */
  static void unpack(Path lib, Path database) throws IOException {
    Path unfinished = database.resolveSibling(database.getFileName() + ".new");
    FileUtil.fullyDelete(unfinished.toFile());
    try (FileSystem zip = FileSystems.newFileSystem(lib.resolve(ARCHIVE))) {
      copy(zip.getPath("/"), unfinished);
    }
    Files.move(unfinished, database, ATOMIC_MOVE);
  }

  private static void createTables(Path database) {
    var factory =
        (JDOPersistenceManagerFactory)
            JDOPersistenceManagerFactory.getPersistenceManagerFactory(
                Map.of(
                    "javax.jdo.option.ConnectionURL",
                    Derby.url(database) + ";create=true",
                    "javax.jdo.option.ConnectionDriverName",
                    "org.apache.derby.jdbc.EmbeddedDriver",
                    "javax.jdo.option.ConnectionUserName",
                    "APP",
                    "javax.jdo.option.ConnectionPassword",
                    "mine",
                    "datanucleus.connectionPoolingType",
                    "None",
                    "datanucleus.identifierFactory",
                    "datanucleus1",
                    "datanucleus.rdbms.useLegacyNativeValueStrategy",
                    "true",
                    "datanucleus.schema.autoCreateAll",
                    "true"));
    PersistenceNucleusContext context = factory.getNucleusContext();
    ((SchemaAwareStoreManager) context.getStoreManager())
        .createSchemaForClasses(modelClasses(context), new Properties());
    factory.close();
  }

  private static Set<String> modelClasses(PersistenceNucleusContext context) {
    Set<String> names = new TreeSet<>();
    FileMetaData[] files =
        context
            .getMetaDataManager()
            .loadMetadataFiles(new String[] {"package.jdo"}, EmptyDatabase.class.getClassLoader());
    for (FileMetaData file : files) {
      for (int i = 0; i < file.getNoOfPackages(); i++) {
        PackageMetaData model = file.getPackage(i);
        for (int j = 0; j < model.getNoOfClasses(); j++) {
          names.add(model.getClass(j).getFullClassName());
        }
      }
    }
    return names;
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> tree = Files.walk(from)) {
      for (Path source : tree.toList()) {
        Path target = to.resolve(from.relativize(source).toString());
        if (Files.isDirectory(source)) {
          Files.createDirectories(target);
        } else {
          Files.copy(source, target);
        }
      }
    }
  }
}
