package dev.tidemark.it;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A table's folder as plain files. */
public final class Folders {
  private Folders() {}

  /** The relative paths of all files below a folder, sorted. */
  public static List<String> files(Path folder) {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString())
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes the newest write look as if its process had died just before the commit. */
  static void undoLastCommitPoint(Path table) {
    String completed =
        files(table).stream()
            .filter(file -> file.matches("\\.hoodie/(timeline/)?[0-9_]+\\.(delta|replace)?commit"))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    try {
      Files.delete(table.resolve(completed));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Keeps modification times, which Hudi 1.0.2 takes for completion times. */
  static void copy(Path from, Path to) {
    try {
      for (String file : files(from)) {
        Files.createDirectories(to.resolve(file).getParent());
        Files.copy(from.resolve(file), to.resolve(file), COPY_ATTRIBUTES, REPLACE_EXISTING);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
