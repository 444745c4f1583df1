package dev.tidemark.ingest.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.engine.error.TidemarkException;
import dev.tidemark.ingest.internal.file.InputFile;
import dev.tidemark.ingest.internal.format.FileFormat;
import dev.tidemark.ingest.internal.format.Message;
import dev.tidemark.ingest.internal.value.Misfit;
import dev.tidemark.ingest.internal.value.Place;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Tells how the bytes of a record's value or key are to be read. Throws {@link Misfit}. */
final class Payloads {
  // A zero, and the id of the schema.
  private static final int FRAME_BYTES = 1 + Integer.BYTES;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final @Nullable SchemaRegistry registry;
  private final org.apache.avro.@Nullable Schema fixedSchema;

  Payloads(KafkaSettings settings, @Nullable FileFormat format) {
    if (format != null && format != FileFormat.JSON && format != FileFormat.AVRO) {
      throw TidemarkException.badInput(
          "Kafka's values are read as JSON or Avro, not as %s.".formatted(format));
    }
    registry =
        settings.registry().map(url -> new SchemaRegistry(url, settings.properties())).orElse(null);
    fixedSchema =
        format == FileFormat.AVRO && registry == null ? read(settings.schemaFile()) : null;
  }

  void startBatch() {
    if (registry != null) {
      registry.forgetProblems();
    }
  }

  Message value(byte[] bytes, Place place) {
    if (registry == null) {
      if (fixedSchema == null && isFramed(bytes)) {
        throw new Misfit(
            "it is not JSON, and begins as a schema registry's records do. Pass --schema-registry.");
      }
      return new Message(bytes, 0, fixedSchema, place);
    }
    if (!isFramed(bytes)) {
      throw new Misfit("it does not begin with the id of a schema in the registry.");
    }
    return new Message(bytes, FRAME_BYTES, registered(registry, bytes), place);
  }

  /** A key is a record of the key columns or, for a table with just one, that column's value. */
  Message key(byte[] bytes, List<String> columns, Place place) {
    int start = 0;
    if (registry != null && isFramed(bytes)) {
      org.apache.avro.Schema avro = registered(registry, bytes);
      if (avro != null) {
        return avro.getType() == org.apache.avro.Schema.Type.RECORD
            ? new Message(bytes, FRAME_BYTES, avro, place)
            : single(scalar(bytes, avro), columns, place);
      }
      start = FRAME_BYTES;
    }
    try {
      String text =
          UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, start, bytes.length - start)).toString();
      if (text.indexOf('\0') >= 0) {
        throw new CharacterCodingException();
      }
      return text.startsWith("{")
          ? new Message(bytes, start, null, place)
          : single(text.startsWith("\"") ? JSON.readTree(text).asText() : text, columns, place);
    } catch (IOException e) {
      throw new Misfit("the key of this tombstone is not text, JSON or registered Avro.");
    }
  }

  private static Message single(String value, List<String> columns, Place place) {
    if (columns.size() > 1) {
      throw new Misfit(
          "the key of this tombstone is one value, but must be a record of %s."
              .formatted(String.join(", ", columns)));
    }
    ObjectNode key = JSON.createObjectNode();
    List<String> path = List.of(columns.get(0).split("\\.", -1));
    ObjectNode parent = key;
    for (String struct : path.subList(0, path.size() - 1)) {
      parent = parent.putObject(struct);
    }
    parent.put(path.get(path.size() - 1), value);
    return new Message(key.toString().getBytes(UTF_8), 0, null, place);
  }

  private static String scalar(byte[] bytes, org.apache.avro.Schema avro) {
    try {
      int length = bytes.length - FRAME_BYTES;
      GenericDatumReader.skip(
          avro, DecoderFactory.get().binaryDecoder(bytes, FRAME_BYTES, length, null));
      return String.valueOf(
          new GenericDatumReader<>(avro)
              .read(null, DecoderFactory.get().binaryDecoder(bytes, FRAME_BYTES, length, null)));
    } catch (IOException | AvroRuntimeException e) {
      throw new Misfit("the key of this tombstone does not match its schema.");
    }
  }

  private static boolean isFramed(byte[] bytes) {
    return bytes.length >= FRAME_BYTES && bytes[0] == 0;
  }

  private static org.apache.avro.@Nullable Schema registered(
      SchemaRegistry registry, byte[] bytes) {
    SchemaRegistry.Registered registered = registry.find(ByteBuffer.wrap(bytes).getInt(1));
    if (registered.problem() != null) {
      throw new Misfit(registered.problem());
    }
    return registered.avro();
  }

  private static org.apache.avro.Schema read(Optional<Path> schemaFile) {
    Path file =
        schemaFile.orElseThrow(
            () ->
                TidemarkException.badInput(
                    "Avro values need --schema-registry, or their schema as --source-schema."));
    try (InputStream in = Files.newInputStream(file)) {
      return new org.apache.avro.Schema.Parser().parse(in);
    } catch (IOException | AvroRuntimeException e) {
      throw InputFile.unreadable(file.toString(), e);
    }
  }
}
