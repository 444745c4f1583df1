package dev.tidemark.ingest.internal.stream;

import dev.tidemark.engine.error.TidemarkException;
import dev.tidemark.engine.internal.storage.Location;
import dev.tidemark.ingest.internal.file.FileListing;
import dev.tidemark.ingest.internal.folder.FolderSource;
import dev.tidemark.ingest.internal.folder.NewFiles;
import dev.tidemark.ingest.internal.kafka.KafkaSettings;
import dev.tidemark.ingest.internal.kafka.KafkaSource;
import dev.tidemark.ingest.internal.source.Source;
import dev.tidemark.ingest.internal.source.SourceSettings;
import java.util.stream.Stream;

/** Tells the kinds of source apart by how they are named. */
public final class Sources {
  private Sources() {}

  public static Source open(String address, Job job, SourceSettings settings, KafkaSettings kafka) {
    if (address.startsWith("kafka:")) {
      return new KafkaSource(address, kafka, settings);
    }
    if (!kafka.properties().isEmpty() || kafka.registry().isPresent()) {
      throw TidemarkException.badInput(
          "Kafka's options need a source such as kafka://HOST:PORT/TOPIC.");
    }
    return new FolderSource(
        new NewFiles(apartFromOutput(address, job), settings, NewFiles.OLDEST_FIRST), settings);
  }

  /** A folder that holds what the run writes would be ingested without end. */
  private static String apartFromOutput(String folder, Job job) {
    String prefix = Location.parse(folder).uri() + "/";
    for (String output :
        Stream.concat(Stream.of(job.location()), job.deadLetters().stream()).toList()) {
      String uri = Location.parse(output).uri() + "/";
      if (uri.startsWith(prefix)
          && Location.segments(uri.substring(prefix.length())).stream()
              .noneMatch(FileListing::isHidden)) {
        throw TidemarkException.badInput(
            "%s lies in the source folder %s, and would be read as input. Put it elsewhere."
                .formatted(output, folder));
      }
    }
    return folder;
  }
}
