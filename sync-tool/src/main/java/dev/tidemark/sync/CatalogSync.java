package dev.tidemark.sync;

import dev.tidemark.engine.CommitListener;
import dev.tidemark.engine.HudiTable;
import dev.tidemark.engine.error.Fault;
import dev.tidemark.engine.error.TidemarkException;
import dev.tidemark.engine.model.Commit;
import dev.tidemark.engine.model.Progress;
import dev.tidemark.engine.model.TableInfo;
import dev.tidemark.sync.internal.config.Settings;
import dev.tidemark.sync.internal.connect.Providers;
import dev.tidemark.sync.internal.entry.View;
import dev.tidemark.sync.internal.plan.EntrySync;
import dev.tidemark.sync.internal.plan.Job;
import dev.tidemark.sync.internal.plan.TableSource;
import dev.tidemark.sync.internal.spi.Catalog;
import dev.tidemark.sync.internal.spi.StoredTable;
import dev.tidemark.sync.model.CatalogEntry;
import dev.tidemark.sync.model.Change;
import dev.tidemark.sync.model.EntryName;
import dev.tidemark.sync.model.Partition;
import dev.tidemark.sync.model.SyncReport;
import dev.tidemark.sync.model.TableReport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Makes catalogs agree with Hudi tables, on request or after each commit.
 *
 * <pre>{@code
 * try (CatalogSync sync = CatalogSync.to("thrift://localhost:9083")) {
 *   HudiTable.open("/data/trips").withListener(sync).upsert(rows);
 * }
 * }</pre>
 *
 * <p>Connections open on first use and stay open until {@link #close}. The {@code with} methods
 * return copies that share them. Threads may share a sync; their calls take turns.
 */
public final class CatalogSync implements CommitListener, AutoCloseable {
  private static final String DEFAULT_DATABASE = "default";

  private final Catalogs catalogs;
  private final Optional<String> database;
  private final Optional<String> tableName;
  private final Job job;

  private CatalogSync(
      Catalogs catalogs, Optional<String> database, Optional<String> tableName, Job job) {
    this.catalogs = catalogs;
    this.database = database;
    this.tableName = tableName;
    this.job = job;
  }

  /**
   * A sync to these catalogs. It connects to none yet, but refuses a bad URI or option.
   *
   * @param catalogUris each {@code thrift://HOST:PORT}, {@code glue://}, {@code embedded} or {@code
   *     embedded:DIR}
   * @param options under Hudi's and Hive's names; see docs/sync-from-hudi.md
   */
  public static CatalogSync to(List<String> catalogUris, Map<String, String> options) {
    Settings settings = Settings.of(options);
    String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
    return new CatalogSync(
        new Catalogs(catalogUris, Map.copyOf(options)),
        Optional.empty(),
        Optional.empty(),
        new Job(id, settings, false, !settings.incremental(), Progress.NONE));
  }

  public static CatalogSync to(List<String> catalogUris) {
    return to(catalogUris, Map.of());
  }

  public static CatalogSync to(String... catalogUris) {
    return to(List.of(catalogUris));
  }

  /** Uses this database instead of the table's own, or of {@code default}. */
  public CatalogSync withDatabase(String name) {
    return new CatalogSync(catalogs, Optional.of(name), tableName, job);
  }

  /** Uses this name instead of the table's own. */
  public CatalogSync withTableName(String name) {
    return new CatalogSync(catalogs, database, Optional.of(name), job);
  }

  /** Repoints a Hudi entry that has another location, instead of refusing it. */
  public CatalogSync withRelocation() {
    return new CatalogSync(catalogs, database, tableName, job.relocating());
  }

  /** Compares all partitions, and so repairs what others have changed in a catalog. */
  public CatalogSync withFullComparison() {
    return new CatalogSync(catalogs, database, tableName, job.comparingInFull());
  }

  public CatalogSync withProgress(Progress listener) {
    return new CatalogSync(catalogs, database, tableName, job.reportingTo(listener));
  }

  /**
   * The names of the table's entries. It refuses invalid ones and needs no connection, so it can
   * check them before a write.
   */
  public List<EntryName> entryNames(HudiTable table) {
    TableInfo info = table.info();
    return catalogs.uris().stream()
        .flatMap(uri -> entries(info, uri).keySet().stream())
        .distinct()
        .toList();
  }

  /** What {@link #run} would do, for each catalog and entry. Nothing is changed. */
  public List<SyncReport> plan(HudiTable table) {
    return forEachEntry(table, (entry, changes) -> entry.plan().forEach(changes));
  }

  /**
   * Compares table and catalogs in full, and changes nothing. The changes in a report are those
   * that would repair the drift; a watermark that lags is none.
   */
  public List<SyncReport> check(HudiTable table) {
    return withFullComparison()
        .forEachEntry(
            table,
            (entry, changes) ->
                entry.plan().stream()
                    .filter(change -> !(change instanceof Change.AdvanceWatermark))
                    .forEach(changes));
  }

  /** Syncs each entry in each catalog. One that fails is reported, and does not stop the others. */
  public List<SyncReport> run(HudiTable table) {
    return forEachEntry(table, EntrySync::run);
  }

  /**
   * Works through several tables. One that cannot be read, or that would take another's entry, is
   * reported and does not stop the others.
   *
   * @param work {@code CatalogSync::run}, {@code CatalogSync::plan} or {@code CatalogSync::check}
   * @param listener gets each table's report as soon as it is done
   */
  public void forEachTable(
      List<String> locations,
      BiFunction<CatalogSync, HudiTable, List<SyncReport>> work,
      Consumer<TableReport> listener) {
    ManyTables many = new ManyTables(this);
    for (String location : locations) {
      listener.accept(many.visit(location, table -> work.apply(this, table)));
    }
  }

  /** Runs a sync, and then throws if any part of it failed. */
  @Override
  public void afterCommit(HudiTable table, Commit commit) {
    List<TidemarkException> failures =
        run(table).stream().flatMap(report -> report.failure().stream()).toList();
    if (!failures.isEmpty()) {
      String messages =
          failures.stream().map(Throwable::getMessage).collect(Collectors.joining("\n"));
      throw new TidemarkException(Fault.AFTER_COMMIT, messages, failures.get(0));
    }
  }

  /** What the catalogs hold under a name: one entry from each catalog that has it. */
  public List<CatalogEntry> show(String database, String table) {
    EntryName name = new EntryName(database, table);
    List<CatalogEntry> entries = new ArrayList<>();
    catalogs.forEach(
        job.progress(),
        (uri, catalog) -> {
          try {
            catalog
                .table(name)
                .map(
                    found ->
                        new CatalogEntry(uri, name, found.definition(), partitions(catalog, found)))
                .ifPresent(entries::add);
          } catch (TidemarkException e) {
            throw explained("Cannot read " + name + " from " + uri, e);
          }
        });
    return entries;
  }

  /** Closes the connections, also those of its copies. Using any of them afterwards reconnects. */
  @Override
  public void close() {
    catalogs.close();
  }

  HudiTable open(String location) {
    return catalogs.storage().table(location);
  }

  String diagnose() {
    List<String> answers = new ArrayList<>();
    catalogs.forEach(job.progress(), (uri, catalog) -> answers.add(catalog.diagnose()));
    return String.join("; ", answers);
  }

  private Map<EntryName, View> entries(TableInfo info, String uri) {
    Settings.Naming naming = job.settings().naming();
    boolean glue = Providers.scheme(uri).equals("glue");
    EntryName name =
        new EntryName(
            database
                .or(() -> naming.glueDatabase().filter(any -> glue))
                .or(naming::database)
                .or(info::database)
                .orElse(DEFAULT_DATABASE),
            tableName
                .or(() -> naming.glueTable().filter(any -> glue))
                .or(naming::table)
                .orElse(info.name()));
    return View.entries(name, info.type(), naming);
  }

  private List<SyncReport> forEachEntry(
      HudiTable table, BiConsumer<EntrySync, Consumer<Change>> work) {
    TableInfo info = table.info();
    TableSource source = new TableSource(table);
    List<SyncReport> reports = new ArrayList<>();
    catalogs.forEach(
        job.progress(),
        (uri, catalog) -> {
          // The entries share a database, which each one's plan would create.
          Set<Change> databases = new HashSet<>();
          Predicate<Change> isNew =
              change -> !(change instanceof Change.CreateDatabase) || databases.add(change);
          entries(info, uri)
              .forEach(
                  (name, view) -> {
                    var entry = new EntrySync(catalog, name, view, source, job);
                    reports.add(report(uri, entry, work, isNew));
                  });
        });
    return reports;
  }

  private static SyncReport report(
      String uri,
      EntrySync entry,
      BiConsumer<EntrySync, Consumer<Change>> work,
      Predicate<Change> isNew) {
    List<Change> changes = new ArrayList<>();
    try {
      work.accept(
          entry,
          change -> {
            if (isNew.test(change)) {
              changes.add(change);
            }
          });
      return new SyncReport(uri, entry.name(), changes, Optional.empty());
    } catch (TidemarkException | NoClassDefFoundError | IncompatibleClassChangeError e) {
      TidemarkException why =
          e instanceof LinkageError error ? Providers.conflict(error) : (TidemarkException) e;
      TidemarkException failure = explained("Cannot sync " + entry.name() + " to " + uri, why);
      return new SyncReport(uri, entry.name(), changes, Optional.of(failure));
    }
  }

  private static List<Partition> partitions(Catalog catalog, StoredTable table) {
    List<Partition> partitions = new ArrayList<>();
    if (!table.definition().partitionKeys().isEmpty()) {
      catalog.forEachPartition(table, stored -> partitions.add(stored.partition()));
    }
    return partitions.stream()
        .distinct()
        .sorted(Comparator.comparing(each -> each.values().toArray(String[]::new), Arrays::compare))
        .toList();
  }

  private static TidemarkException explained(String what, TidemarkException why) {
    return new TidemarkException(why.fault(), what + ". " + why.getMessage(), why);
  }
}
