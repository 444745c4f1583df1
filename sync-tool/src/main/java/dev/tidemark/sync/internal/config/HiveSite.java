package dev.tidemark.sync.internal.config;

import java.util.Map;
import java.util.Optional;

/** Finds the metastore that a Hive installation uses. */
public final class HiveSite {
  private HiveSite() {}

  /**
   * The catalog URI in hive-site.xml, which is in {@code HIVE_CONF_DIR} or else {@code
   * HIVE_HOME/conf}.
   *
   * @param environment usually {@code System.getenv()}
   */
  public static Optional<String> catalog(Map<String, String> environment) {
    return HiveSiteFile.settings(Map.of(), environment)
        .text(HiveSiteFile.URIS)
        .map(uris -> uris.replaceAll("\\s", ""));
  }
}
