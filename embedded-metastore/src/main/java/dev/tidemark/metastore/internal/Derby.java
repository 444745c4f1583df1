package dev.tidemark.metastore.internal;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.derby.jdbc.EmbeddedDriver;

/** Starts and stops the copy of Derby in this class loader. */
final class Derby {
  private static final String LOG_SETTING = "derby.stream.error.method";
  private static final String CLOSED_STATE = "08006";

  private Derby() {}

  /** Only a system property keeps Derby from writing derby.log into the current directory. */
  static void startQuietly() {
    // Other class loaders hold other copies of this class, but share the properties.
    synchronized (System.getProperties()) {
      String earlier = System.setProperty(LOG_SETTING, "java.io.OutputStream.nullOutputStream");
      try {
        var unused = new EmbeddedDriver();
      } finally {
        if (earlier == null) {
          System.clearProperty(LOG_SETTING);
        } else {
          System.setProperty(LOG_SETTING, earlier);
        }
      }
    }
  }

  static String url(Path database) {
    return "jdbc:derby:" + database.toAbsolutePath();
  }

  /** Opens the database, so that a damaged one fails here and in Derby's own words. */
  static void boot(Path database) throws SQLException {
    new EmbeddedDriver().connect(url(database), new Properties()).close();
  }

  static void shutDown(Path database) throws SQLException {
    try {
      new EmbeddedDriver().connect(url(database) + ";shutdown=true", new Properties()).close();
    } catch (SQLException e) {
      // Derby reports success by throwing.
      if (!CLOSED_STATE.equals(e.getSQLState())) {
        throw e;
      }
    }
  }
}
