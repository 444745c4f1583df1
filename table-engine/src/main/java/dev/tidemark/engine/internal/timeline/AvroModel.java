package dev.tidemark.engine.internal.timeline;

import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.GenericData;

/**
 * The Avro records that we put on the timeline. Hudi resolves them by name, so optional fields that
 * we never fill are left out, and a field that Hudi lacks is passed over.
 */
public final class AvroModel {
  static final Schema STRING = javaStrings(Schema.create(Schema.Type.STRING));
  static final Schema LONG = Schema.create(Schema.Type.LONG);
  static final Schema STRINGS = Schema.createArray(STRING);
  static final Schema TEXT_MAP = mapOf(STRING);
  private static final Schema INT = Schema.create(Schema.Type.INT);
  private static final Schema BOOLEAN = Schema.create(Schema.Type.BOOLEAN);
  private static final Schema METRICS = mapOf(Schema.create(Schema.Type.DOUBLE));
  private static final Schema INSTANT_INFO =
      record("HoodieInstantInfo", field("commitTime", STRING), field("action", STRING));

  private static final Schema CLUSTERING_GROUP =
      record(
          "HoodieClusteringGroup",
          optional(
              "slices",
              listOf(
                  "HoodieSliceInfo",
                  optional("dataFilePath", STRING),
                  optional("deltaFilePaths", STRINGS),
                  optional("fileId", STRING),
                  optional("partitionPath", STRING),
                  optional("bootstrapFilePath", STRING),
                  version())),
          optional("metrics", METRICS),
          number("numOutputFileGroups"),
          version());

  private static final Schema CLUSTERING_PLAN =
      record(
          "HoodieClusteringPlan",
          optional("inputGroups", Schema.createArray(CLUSTERING_GROUP)),
          optional(
              "strategy",
              record(
                  "HoodieClusteringStrategy",
                  optional("strategyClassName", STRING),
                  optional("strategyParams", TEXT_MAP),
                  version())),
          optional("extraMetadata", TEXT_MAP),
          version(),
          optional("preserveHoodieMetadata", BOOLEAN));

  public static final Schema REQUESTED_REPLACE =
      record(
          "HoodieRequestedReplaceMetadata",
          optional("operationType", STRING),
          optional("clusteringPlan", CLUSTERING_PLAN),
          optional("extraMetadata", TEXT_MAP),
          version());

  public static final Schema COMPACTION_PLAN =
      record(
          "HoodieCompactionPlan",
          optional(
              "operations",
              listOf(
                  "HoodieCompactionOperation",
                  optional("baseInstantTime", STRING),
                  optional("deltaFilePaths", STRINGS),
                  optional("dataFilePath", STRING),
                  optional("fileId", STRING),
                  optional("partitionPath", STRING),
                  optional("metrics", METRICS))),
          optional("extraMetadata", TEXT_MAP),
          version());

  public static final Schema CLEAN_PLAN =
      record(
          "HoodieCleanerPlan",
          optional(
              "earliestInstantToRetain",
              record(
                  "HoodieActionInstant",
                  field("timestamp", STRING),
                  field("action", STRING),
                  field("state", STRING))),
          field("lastCompletedCommitTimestamp", STRING),
          field("policy", STRING),
          optional("filesToBeDeletedPerPartition", mapOf(STRINGS)),
          version(),
          optional(
              "filePathsToBeDeletedPerPartition",
              mapOf(
                  listOf(
                      "HoodieCleanFileInfo",
                      optional("filePath", STRING),
                      optional("isBootstrapBaseFile", BOOLEAN)))),
          optional("partitionsToBeDeleted", STRINGS),
          optional("extraMetadata", TEXT_MAP));

  public static final Schema CLEAN =
      record(
          "HoodieCleanMetadata",
          field("startCleanTime", STRING),
          field("timeTakenInMillis", LONG),
          field("totalFilesDeleted", INT),
          field("earliestCommitToRetain", STRING),
          field("lastCompletedCommitTimestamp", STRING),
          byPartition(
              "HoodieCleanPartitionMetadata",
              field("policy", STRING),
              field("deletePathPatterns", STRINGS),
              field("successDeleteFiles", STRINGS),
              field("failedDeleteFiles", STRINGS),
              optional("isPartitionDeleted", BOOLEAN)),
          version(),
          optional("extraMetadata", TEXT_MAP));

  public static final Schema ROLLBACK_PLAN =
      record(
          "HoodieRollbackPlan",
          optional("instantToRollback", INSTANT_INFO),
          optional(
              "RollbackRequests",
              listOf(
                  "HoodieRollbackRequest",
                  field("partitionPath", STRING),
                  optional("fileId", STRING),
                  optional("latestBaseInstant", STRING),
                  field("filesToBeDeleted", STRINGS))),
          version(),
          optional("extraMetadata", TEXT_MAP));

  public static final Schema ROLLBACK =
      record(
          "HoodieRollbackMetadata",
          field("startRollbackTime", STRING),
          field("timeTakenInMillis", LONG),
          field("totalFilesDeleted", INT),
          field("commitsRollback", STRINGS),
          byPartition(
              "HoodieRollbackPartitionMetadata",
              field("successDeleteFiles", STRINGS),
              field("failedDeleteFiles", STRINGS)),
          version(),
          field("instantsRollback", Schema.createArray(INSTANT_INFO)));

  public static final Schema SAVEPOINT =
      record(
          "HoodieSavepointMetadata",
          field("savepointedBy", STRING),
          field("savepointedAt", LONG),
          field("comments", STRING),
          byPartition("HoodieSavepointPartitionMetadata", field("savepointDataFile", STRINGS)),
          version());

  public static final Schema RESTORE_PLAN =
      record(
          "HoodieRestorePlan",
          field("instantsToRollback", Schema.createArray(INSTANT_INFO)),
          version(),
          optional("savepointToRestoreTimestamp", STRING),
          optional("extraMetadata", TEXT_MAP));

  public static final Schema RESTORE =
      record(
          "HoodieRestoreMetadata",
          field("startRestoreTime", STRING),
          field("timeTakenInMillis", LONG),
          field("instantsToRollback", STRINGS),
          field("hoodieRestoreMetadata", mapOf(Schema.createArray(nullable(ROLLBACK)))),
          version(),
          field("restoreInstantInfo", Schema.createArray(INSTANT_INFO)));

  private AvroModel() {}

  static Schema record(String name, Field... fields) {
    return Schema.createRecord(name, null, "org.apache.hudi.avro.model", false, List.of(fields));
  }

  static Schema listOf(String name, Field... fields) {
    return Schema.createArray(record(name, fields));
  }

  static Schema mapOf(Schema values) {
    return javaStrings(Schema.createMap(values));
  }

  static Field optional(String name, Schema type) {
    return new Field(name, nullable(type), null, JsonProperties.NULL_VALUE);
  }

  static Field version() {
    return number("version");
  }

  /** Hudi reads an archive in the schema that it was written with, and casts its text to String. */
  private static Schema javaStrings(Schema schema) {
    GenericData.setStringType(schema, GenericData.StringType.String);
    return schema;
  }

  private static Field field(String name, Schema type) {
    return new Field(name, type);
  }

  private static Field byPartition(String name, Field... others) {
    Field[] fields =
        Stream.concat(Stream.of(field("partitionPath", STRING)), Stream.of(others))
            .toArray(Field[]::new);
    return field("partitionMetadata", mapOf(record(name, fields)));
  }

  private static Field number(String name) {
    return new Field(name, Schema.createUnion(INT, Schema.create(Schema.Type.NULL)), null, 1);
  }

  private static Schema nullable(Schema type) {
    return Schema.createUnion(Schema.create(Schema.Type.NULL), type);
  }
}
