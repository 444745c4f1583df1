package dev.tidemark.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;

/** The distribution archive that the build has made. */
public final class Archive {
  private Archive() {}

  /** Returns the {@code tidemark} command. */
  public static Path unpack(Path home) throws IOException {
    Process tar =
        new ProcessBuilder(
                "tar", "-xzf", System.getProperty("tidemark.archive"), "--strip-components=1")
            .directory(home.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(tar.getInputStream().readAllBytes(), UTF_8);
    if (tar.onExit().join().exitValue() != 0) {
      throw new IOException("Cannot unpack the distribution: " + output);
    }
    return home.resolve("bin/tidemark");
  }
}
