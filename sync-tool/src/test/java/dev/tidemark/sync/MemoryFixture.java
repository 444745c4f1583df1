package dev.tidemark.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.engine.HudiTable;
import dev.tidemark.sync.contract.CatalogFixture;
import dev.tidemark.sync.model.SyncReport;
import dev.tidemark.sync.model.TableDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives each test a catalog of its own whose calls it can count and disturb. */
abstract class MemoryFixture extends CatalogFixture {
  static final String CLAIMS = "tidemark.sync.claims";

  @Override
  protected String uri() {
    return "memory:" + database;
  }

  MemoryCatalog memory() {
    return MemoryCatalog.at(uri());
  }

  Map<String, String> properties(String name) {
    return stored(name).definition().properties();
  }

  /** Runs a sync that must succeed, and that takes no earlier sync's claim for its own. */
  List<SyncReport> syncAsAnother(HudiTable table) {
    try (CatalogSync other = syncWith(Map.of())) {
      List<SyncReport> reports = other.run(table);
      assertThat(reports.get(0).failure()).isEmpty();
      return reports;
    }
  }

  /** As if a quarter of an hour had passed. */
  void expireClaims(String name) {
    edit(
        name,
        entry ->
            with(
                entry,
                CLAIMS,
                entry.properties().getOrDefault(CLAIMS, "").replaceAll("@\\d+", "@1")));
  }

  /** The entry as Hudi's tool would have left it. */
  static TableDefinition withoutOurRecords(TableDefinition entry) {
    Map<String, String> properties = new HashMap<>(entry.properties());
    properties.keySet().removeIf(key -> key.startsWith("tidemark."));
    return entry.withProperties(properties);
  }

  static Path timelineFile(HudiTable table, String name) {
    return Path.of(table.location().substring("file:".length()), ".hoodie", name);
  }

  /** Takes files off a timeline, as if their writer had yet to write them. Running it adds them. */
  static Runnable hide(HudiTable table, String... names) {
    for (String name : names) {
      move(timelineFile(table, name), timelineFile(table, ".hidden-" + name + "-"));
    }
    return () -> {
      for (String name : names) {
        move(timelineFile(table, ".hidden-" + name + "-"), timelineFile(table, name));
      }
    };
  }

  private static void move(Path from, Path to) {
    try {
      Files.move(from, to);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
